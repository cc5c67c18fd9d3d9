#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "askwell/formats/faq_files.hpp"
#include "formats/csv_rows.hpp"

namespace askwell::faq_import {

/// The row that names the columns. A title may come before it.
std::optional<std::size_t> find_header(std::span<const CsvRow> rows, const FaqReadOptions& options);

/// The commonest number of cells above one, and how many rows have it.
struct UsualWidth {
  std::size_t cells = 0;
  std::size_t rows = 0;
};
UsualWidth usual_width(std::span<const CsvRow> rows);

}  // namespace askwell::faq_import
