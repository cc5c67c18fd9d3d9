#pragma once

#include <string_view>

#include "askwell/eval/reading_set.hpp"

namespace askwell::reading {

/// The set has a title, a background and utterances for every passage, even if all are empty.
ReadingSet read_csv_set(std::string_view text);

}  // namespace askwell::reading
