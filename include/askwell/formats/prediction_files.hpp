#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "askwell/eval/predictions.hpp"
#include "askwell/formats/text_file.hpp"

/// What the official scorers read. For QuAC and DoQA, a line for each dialogue with the parallel
/// arrays "qid", "best_span_str", "yesno" and "followup". Otherwise one object from id to text.
namespace askwell {

std::string format_predictions(const ReadingSet& data, const Predictions& predictions);
void write_predictions(const std::filesystem::path& path, const ReadingSet& data,
                       const Predictions& predictions);

/// Ids that `data` lacks are ignored, but a file with no others is refused.
Predictions parse_predictions(std::string_view text, const ReadingSet& data,
                              const Limits& limits = {});
Predictions read_predictions(const std::filesystem::path& path, const ReadingSet& data,
                             const ReadOptions& options = {});

}  // namespace askwell
