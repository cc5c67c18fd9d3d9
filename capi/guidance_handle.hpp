#pragma once

#include "askwell/learn/guidance.hpp"
#include "boundary.hpp"

struct askwell_guidance : askwell::Guidance {
  using Guidance::Guidance;
};
