#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace askwell {

struct CsvRow {
  std::vector<std::string> cells;  ///< The last is never empty.
  std::size_t line = 0;            ///< Where the row starts.
  bool spaced = false;  ///< It has no quotes, and a space after a separator, as prose does.
};

enum class Quoting {
  strict,   ///< RFC 4180.
  lenient,  ///< Also a quote inside an unquoted cell, as in 5" disk.
  none,     ///< Quotes are text.
};

struct CsvRows {
  std::vector<CsvRow> rows;        ///< Without the empty ones.
  std::size_t bad_quote_line = 0;  ///< If not 0, reading stopped at the row that starts here.
};

enum class CellText {
  trimmed,   ///< Without padding, and with LF line ends.
  verbatim,  ///< Every byte, for text that offsets point into.
};

/// `text` has no NUL.
CsvRows parse_csv(std::string_view text, char separator, Quoting quoting,
                  CellText cell_text = CellText::trimmed);

/// Adds `text` to `file` as a quoted cell.
void append_quoted_cell(std::string& file, std::string_view text);

}  // namespace askwell
