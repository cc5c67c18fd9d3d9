#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "askwell/formats/faq_files.hpp"
#include "formats/csv_rows.hpp"

namespace askwell::faq_import {

/// The row that names the columns. A title may come before it.
std::optional<std::size_t> find_header(std::span<const CsvRow> rows, const FaqReadOptions& options);

}  // namespace askwell::faq_import
