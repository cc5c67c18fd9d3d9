#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "askwell/support/names.hpp"

/// What the writer and the reader of CSV agree on.
namespace askwell::reading {

/// In the order of the header. Those from `answer` on are repeated for each reference.
enum class CsvColumn {
  passage_id,
  id,
  title,
  background,
  passage,
  dialogue,
  turn,
  question,
  wording,
  affirmation,
  continuation,
  given,
  given_start,
  type,
  format,
  line_ends,
  utterances,
  answer,
  answer_start,
  answer_utterance,
};
inline constexpr std::size_t kCsvColumns = 20;
inline constexpr auto kSingleCsvColumns = static_cast<std::size_t>(CsvColumn::answer);
inline constexpr Names<CsvColumn, kCsvColumns> kCsvColumnNames{
    "column", {"passage_id",   "id",         "title",       "background",   "passage",
               "dialogue",     "turn",       "question",    "wording",      "affirmation",
               "continuation", "given",      "given_start", "type",         "format",
               "line_ends",    "utterances", "answer",      "answer_start", "answer_utterance"}};

/// In place of an offset, for a text that lies nowhere.
inline constexpr std::string_view kNoPlace = "none";

/// Whether a spreadsheet could run `text`, once any apostrophes before it are gone. Counting those
/// in is what lets one apostrophe be added and taken away again, while "'tis" needs none.
inline bool is_formula_like(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@\t\r\n").contains(text[first]);
}

inline std::string guard_formula(std::string_view text) {
  return std::string(is_formula_like(text) ? "'" : "").append(text);
}

inline std::string_view unguard_formula(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && is_formula_like(cell) ? 1 : 0);
}

/// "LF", "CRLF" or "CR" for each line end of `text`, or only once if they are all the same.
std::string describe_line_ends(std::string_view text);

/// `text` with the line ends described, which editors and spreadsheets change. If lines have been
/// added, they take the last one.
std::string restore_line_ends(std::string_view text, std::string_view description);

}  // namespace askwell::reading
