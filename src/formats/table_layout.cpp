#include "formats/table_layout.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "formats/plain_text.hpp"

namespace askwell {
namespace {

/// How well a separator fits the start of a file.
struct SeparatorFit {
  TableLayout layout;
  std::size_t even_rows = 0;

  [[nodiscard]] auto rank() const {
    return std::tuple(layout.known_names, even_rows, layout.header.has_value());
  }
};

SeparatorFit try_separator(std::string_view text, char separator, const HeaderRules& rules) {
  constexpr std::size_t kSampleBytes = std::size_t{64} << 10;
  const std::string_view sample = text.substr(0, text.find_first_of("\r\n", kSampleBytes));
  CsvRows parsed = parse_csv(sample, separator, Quoting::lenient);
  if (separator == '\t' && parsed.bad_quote_line != 0 && !rules.find(parsed.rows))
    parsed = parse_csv(sample, separator, Quoting::none);
  SeparatorFit fit{{text, separator}, usual_width(parsed.rows).rows};
  if (const auto header = rules.find(parsed.rows)) {
    fit.layout.known_names = rules.has_known_names(parsed.rows[*header]);
    fit.layout.header = std::move(parsed.rows[*header]);
  }
  return fit;
}

/// The separator that a first line such as "sep=;" names, or else the usual ones.
std::string_view take_separators(std::string_view& text) {
  constexpr std::string_view kExcelHint = "sep=";
  const std::size_t hint = text.starts_with('"') ? 1 : 0;
  const std::size_t first_end = text.find_first_of("\r\n");
  if (ascii_lower(text.substr(hint, kExcelHint.size())) != kExcelHint ||
      first_end == std::string_view::npos || first_end <= hint + kExcelHint.size())
    return "\t,;|";
  const std::string_view named = text.substr(hint + kExcelHint.size(), 1);
  if (valid_utf8_prefix(named) == 0)
    fail(ErrorCode::bad_file, "line 1: the separator must be an ASCII character");
  text.remove_prefix(first_end);
  return named;
}

}  // namespace

TableLayout find_layout(std::string_view text, const HeaderRules& rules) {
  std::vector<SeparatorFit> fits;
  for (const char separator : take_separators(text))
    fits.push_back(try_separator(text, separator, rules));
  std::stable_sort(fits.begin(), fits.end(),
                   [](const auto& left, const auto& right) { return left.rank() > right.rank(); });
  const char best = fits[0].layout.separator;
  // Prose holds commas and semicolons, but no tabs.
  if (fits.size() > 1 && fits[0].rank() == fits[1].rank() && fits[0].even_rows > 0 &&
      best != '\t') {
    fail(ErrorCode::bad_file,
         "both '{}' and '{}' could be the separator: add a header, or a first line such as sep={}",
         best, fits[1].layout.separator, best);
  }
  return std::move(fits[0].layout);
}

std::string fold_name(std::string_view name) {
  name = trim_spaces(name.substr(0, name.find('(', 1)));
  std::string folded;
  for (std::size_t position = 0; position < name.size();) {
    const char32_t character = next_character(name, position);
    if (!std::u32string_view(U" \t\n_-.:*#\u00A0").contains(character))
      append_character(folded, lower(character));
  }
  return folded;
}

UsualWidth usual_width(std::span<const CsvRow> rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const CsvRow& row : rows) ++counts[row.cells.size()];
  UsualWidth usual;
  for (const auto& [cells, count] : counts) {
    if (cells > 1 && count > usual.rows) usual = {cells, count};
  }
  return usual;
}

void check_row_width(const CsvRow& row, std::size_t columns) {
  if (row.cells.size() <= columns) return;
  fail(ErrorCode::bad_file,
       "line {}: {} cells, but the table has {} columns: put quotes around a cell that holds the "
       "separator, or give every column a header",
       row.line, row.cells.size(), columns);
}

void check_quotes(const CsvRows& parsed) {
  if (parsed.bad_quote_line == 0) return;
  fail(ErrorCode::bad_file,
       "line {}: a quoted cell is not closed, or has a quote inside that is not doubled",
       parsed.bad_quote_line);
}

}  // namespace askwell
