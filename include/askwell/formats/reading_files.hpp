#pragma once

#include <filesystem>
#include <string_view>

#include "askwell/eval/reading_set.hpp"
#include "askwell/formats/text_file.hpp"

namespace askwell {

/// Reads SQuAD 1.1 or 2.0, QuAC, DoQA or FriendsQA, plain or gzipped. The content tells which.
ReadingSet read_reading_set(const std::filesystem::path& path, const ReadOptions& options = {});
ReadingSet parse_reading_set(std::string_view json, const Limits& limits = {});

}  // namespace askwell
