#pragma once

#include "askwell/eval/encoder_timing.hpp"
#include "askwell/eval/faq.hpp"
#include "askwell/eval/reading.hpp"
#include "askwell/faq/changes.hpp"
#include "askwell/faq/faq.hpp"
#include "askwell/faq/training.hpp"
#include "askwell/model/embedder.hpp"
#include "askwell/model/hub.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/text/sentence.hpp"
#include "askwell/version.hpp"
