#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/csv_rows.hpp"
#include "formats/reading/csv_cells.hpp"

namespace askwell::reading {

/// A column and which reference it belongs to: "answer_start_2" is {answer_start, 2}.
struct CsvField {
  CsvColumn column;
  std::size_t reference = 1;

  bool operator<(const CsvField& other) const {
    return std::pair(column, reference) < std::pair(other.column, other.reference);
  }
};

/// The rows under the header of a data set in CSV, with their cells by name.
class CsvTable {
 public:
  explicit CsvTable(std::string_view text);

  [[nodiscard]] const std::vector<CsvRow>& rows() const { return rows_; }

  /// The numbers of the references whose columns `row` reaches, in order.
  [[nodiscard]] std::vector<std::size_t> references(const CsvRow& row) const;

  /// As its author wrote it. Empty if the table lacks the column.
  [[nodiscard]] std::string_view text(const CsvRow& row, CsvField field) const;

  /// Trimmed and in lower case, for a cell that holds a name or a number.
  [[nodiscard]] std::string word(const CsvRow& row, CsvField field) const;

  /// Nothing for an empty cell, or for the -1 that other tools put there.
  [[nodiscard]] std::optional<std::size_t> number(const CsvRow& row, CsvField field) const;

 private:
  std::vector<CsvRow> rows_;
  std::map<CsvField, std::size_t> columns_;
  std::vector<std::pair<std::size_t, std::size_t>> reference_columns_;  // Column, then reference.
};

/// Fails unless `text` is a whole number from 0.
std::size_t whole_number(std::string_view text);

}  // namespace askwell::reading
