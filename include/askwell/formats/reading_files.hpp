#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "askwell/eval/reading_set.hpp"
#include "askwell/formats/text_file.hpp"

namespace askwell {

/// Reads SQuAD 1.1 or 2.0, QuAC, DoQA, FriendsQA or CSV, plain or gzipped. The content tells which.
ReadingSet read_reading_set(const std::filesystem::path& path, const ReadOptions& options = {});
ReadingSet parse_reading_set(std::string_view text, const Limits& limits = {});
/// The same, but it may hold no questions.
ReadingSet parse_passage_set(std::string_view text, const Limits& limits = {});

enum class ExportFormat { squad, quac, friendsqa, csv };
inline constexpr Names<ExportFormat, 4> kExportFormatNames{"export format",
                                                           {"squad", "quac", "friendsqa", "csv"}};

/// The text of a file that `read_reading_set` reads back. docs/data-sets.md says what each format
/// leaves out. Ids must differ, and a dialogue's turns must be consecutive and on one passage.
std::string write_reading_set(const ReadingSet& data, ExportFormat format);

}  // namespace askwell
