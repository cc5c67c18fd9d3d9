#include "formats/reading/csv_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "formats/plain_text.hpp"
#include "formats/table_layout.hpp"

namespace askwell::reading {
namespace {

constexpr std::array kNeededColumns{CsvColumn::passage, CsvColumn::question, CsvColumn::answer};

std::optional<CsvColumn> column_named(std::string_view folded) {
  if (is_one_of(folded, {"context", "contexts", "passages", "paragraph"}))
    return CsvColumn::passage;
  if (is_one_of(folded, {"questions", "questiontext"})) return CsvColumn::question;
  if (is_one_of(folded, {"answers", "answertext"})) return CsvColumn::answer;
  if (is_one_of(folded, {"dialog", "dialogid", "dialogueid"})) return CsvColumn::dialogue;
  if (folded == "questionid") return CsvColumn::id;
  for (std::size_t i = 0; i < kCsvColumns; ++i) {
    if (fold_name(kCsvColumnNames.names[i]) == folded) return static_cast<CsvColumn>(i);
  }
  return std::nullopt;
}

std::optional<CsvField> field_named(std::string_view name) {
  constexpr std::size_t kLongestName = 64;
  constexpr std::size_t kMostDigits = 9;
  if (name.size() > kLongestName) return std::nullopt;
  const std::string folded = fold_name(name);
  const std::size_t letters = folded.find_last_not_of("0123456789") + 1;
  const std::optional<CsvColumn> column = column_named(folded.substr(0, letters));
  if (!column) return std::nullopt;
  if (letters == folded.size()) return CsvField{*column};
  if (*column < CsvColumn::answer || folded.size() - letters > kMostDigits) return std::nullopt;
  return CsvField{*column, whole_number(folded.substr(letters))};
}

bool names_column(const CsvRow& row, CsvColumn column) {
  return std::any_of(row.cells.begin(), row.cells.end(), [&](const std::string& name) {
    const std::optional<CsvField> field = field_named(name);
    return field && field->column == column;
  });
}

std::size_t needed_columns_in(const CsvRow& row) {
  return static_cast<std::size_t>(
      std::count_if(kNeededColumns.begin(), kNeededColumns.end(),
                    [&](CsvColumn column) { return names_column(row, column); }));
}

/// A row that lacks one column is found too, so that the error can name it.
std::optional<std::size_t> find_set_header(std::span<const CsvRow> rows) {
  for (const std::size_t wanted : {kNeededColumns.size(), kNeededColumns.size() - 1}) {
    for (std::size_t i = 0; i < std::min(rows.size(), kTitleRows); ++i) {
      if (needed_columns_in(rows[i]) == wanted) return i;
    }
  }
  return std::nullopt;
}

bool is_padded(const std::string& cell) { return trim_spaces(cell).size() != cell.size(); }

/// Offsets count spaces, so cells keep them. A table with no offsets, or with a padded header, was
/// typed, and its padding is not text.
CsvRows parse_set_rows(const TableLayout& layout, const CsvRow& header) {
  if (names_column(header, CsvColumn::answer_start)) {
    CsvRows parsed = parse_csv(layout.text, layout.separator, Quoting::lenient, CellText::verbatim);
    const auto row = std::find_if(parsed.rows.begin(), parsed.rows.end(),
                                  [&](const CsvRow& other) { return other.line == header.line; });
    if (row != parsed.rows.end() && std::none_of(row->cells.begin(), row->cells.end(), is_padded))
      return parsed;
  }
  return parse_csv(layout.text, layout.separator, Quoting::lenient);
}

}  // namespace

CsvTable::CsvTable(std::string_view text) {
  const TableLayout layout =
      find_layout(text, {find_set_header, [](const CsvRow&) { return true; }});
  if (!layout.header) {
    fail(ErrorCode::bad_file,
         "not valid JSON, nor CSV with a header that names passage, question and answer");
  }
  const CsvRow& header = *layout.header;
  for (const CsvColumn column : kNeededColumns) {
    if (!names_column(header, column)) {
      fail(ErrorCode::bad_file, "line {}: the header has no column named '{}'", header.line,
           kCsvColumnNames[column]);
    }
  }
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::optional<CsvField> field = field_named(header.cells[i]);
    if (!field) continue;
    if (const auto [first, added] = columns_.emplace(*field, i); !added) {
      fail(ErrorCode::bad_file, "line {}: the columns '{}' and '{}' mean the same: rename one",
           header.line, header.cells[first->second], header.cells[i]);
    }
    if (field->column >= CsvColumn::answer) reference_columns_.emplace_back(i, field->reference);
  }

  CsvRows parsed = parse_set_rows(layout, header);
  check_quotes(parsed);
  for (CsvRow& row : parsed.rows) {
    while (row.cells.size() > header.cells.size() && trim_spaces(row.cells.back()).empty())
      row.cells.pop_back();
    const bool blank = std::all_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
      return trim_spaces(cell).empty();
    });
    // Joined files repeat their header, each after its byte-order mark.
    const bool is_header =
        std::equal(row.cells.begin(), row.cells.end(), header.cells.begin(), header.cells.end(),
                   [](const auto& cell, const auto& name) { return trim_spaces(cell) == name; });
    if (row.line <= header.line || blank || is_header) continue;
    check_row_width(row, header.cells.size());
    rows_.push_back(std::move(row));
  }
}

std::vector<std::size_t> CsvTable::references(const CsvRow& row) const {
  std::vector<std::size_t> numbers;
  for (const auto& [column, reference] : reference_columns_) {
    if (column >= row.cells.size()) break;
    numbers.push_back(reference);
  }
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

std::string_view CsvTable::text(const CsvRow& row, CsvField field) const {
  const auto found = columns_.find(field);
  if (found == columns_.end() || found->second >= row.cells.size()) return {};
  return unguard_formula(row.cells[found->second]);
}

std::string CsvTable::word(const CsvRow& row, CsvField field) const {
  return ascii_lower(trim_spaces(text(row, field)));
}

std::optional<std::size_t> CsvTable::number(const CsvRow& row, CsvField field) const {
  std::string digits = word(row, field);
  // pandas writes a column with gaps as fractions.
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);
  if (digits.empty() || digits == "-1") return std::nullopt;
  return with_place([&] { return kCsvColumnNames[field.column]; },
                    [&] { return whole_number(digits); });
}

std::size_t whole_number(std::string_view text) {
  std::size_t number = 0;
  if (!is_digits(text) ||
      std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
    fail(ErrorCode::bad_file, "'{}' is not a whole number in plain digits", excerpt(text));
  return number;
}

}  // namespace askwell::reading
