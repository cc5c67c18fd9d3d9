#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "askwell/eval/reading_set.hpp"
#include "askwell/formats/text_file.hpp"

namespace askwell {

/// Reads SQuAD 1.1 or 2.0 JSON, plain or gzipped.
ReadingSet read_squad(const std::filesystem::path& path, const ReadOptions& options = {});
ReadingSet parse_squad(std::string_view json, const Limits& limits = {});

/// Writes what the official scorer reads: one object from question id to text, "" for no answer.
void write_squad_predictions(const std::filesystem::path& path, const ReadingSet& data,
                             std::span<const std::string> predictions);

}  // namespace askwell
