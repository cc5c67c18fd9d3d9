#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "formats/faq/builder.hpp"
#include "formats/faq/columns.hpp"

namespace askwell::faq_import {

struct Field {
  std::size_t column;
  std::string text;  ///< Trimmed, and not empty.
  std::size_t line;
};

/// A table's row or a JSON object. A list gives several fields of one column.
struct Record {
  std::size_t line;
  std::vector<Field> fields{};
};

void add_records(std::span<const Column> columns, std::vector<Record> records, const Limits& limits,
                 Builder& builder);

}  // namespace askwell::faq_import
