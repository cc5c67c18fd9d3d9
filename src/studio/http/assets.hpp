#pragma once

#include <vector>

#include "studio/request.hpp"

namespace askwell::studio {

/// The files of web/, which are built into the program.
std::vector<Route> asset_routes();

}  // namespace askwell::studio
