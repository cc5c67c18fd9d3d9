#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/csv_rows.hpp"

/// Finds the separator and the header of a table, whatever its columns mean.
namespace askwell {

/// A header is among this many first rows. A title may come before it.
inline constexpr std::size_t kTitleRows = 20;

struct HeaderRules {
  std::function<std::optional<std::size_t>(std::span<const CsvRow>)> find;
  std::function<bool(const CsvRow&)> has_known_names;
};

struct TableLayout {
  std::string_view text;  ///< With Excel's "sep=" line emptied.
  char separator = ',';
  std::optional<CsvRow> header{};
  bool known_names = false;
};

/// Fails if two separators fit equally well.
TableLayout find_layout(std::string_view text, const HeaderRules& rules);

/// Without case, spaces, punctuation or a remark in brackets: "Question_Text:" is "questiontext".
std::string fold_name(std::string_view name);

/// The commonest number of cells above one, and how many rows have it.
struct UsualWidth {
  std::size_t cells = 0;
  std::size_t rows = 0;
};
UsualWidth usual_width(std::span<const CsvRow> rows);

/// A row wider than the header is most often a text cut in two at an unquoted comma.
void check_row_width(const CsvRow& row, std::size_t columns);

void check_quotes(const CsvRows& parsed);

}  // namespace askwell
