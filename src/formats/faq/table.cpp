#include "formats/faq/table.hpp"

#include <algorithm>
#include <unordered_set>

#include "formats/faq/readers.hpp"
#include "formats/faq/records.hpp"
#include "formats/plain_text.hpp"
#include "formats/table_layout.hpp"

namespace askwell::faq_import {
namespace {

std::size_t filled_cells(const CsvRow& row) {
  return row.cells.size() -
         static_cast<std::size_t>(std::count(row.cells.begin(), row.cells.end(), std::string()));
}

/// Whether `test` holds for each cell of a column that is not empty.
template <class Test>
bool all_cells(std::span<const CsvRow> rows, std::size_t column, const Test& test) {
  return std::all_of(rows.begin(), rows.end(), [&](const CsvRow& row) {
    return filled_cells(row) < 2 || column >= row.cells.size() || row.cells[column].empty() ||
           test(row.cells[column]);
  });
}

bool is_one_word(std::string_view text) { return !text.contains(" "); }

bool looks_like_label(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  constexpr std::ptrdiff_t kMostSpaces = 3;
  return text.size() <= kLongest && std::count(text.begin(), text.end(), ' ') <= kMostSpaces &&
         !text.contains("\n") && !text.ends_with('.') && !text.ends_with('!') &&
         !text.ends_with("\u3002");
}

/// Names that are not known are data, unless the options or the row's other cells tell otherwise.
bool is_partial_header(const CsvRow& row, const FaqReadOptions& options) {
  for (const std::string& choice :
       {options.question_column, options.answer_column, options.label_column}) {
    if (!choice.empty() && !is_digits(choice)) return true;
  }
  return std::none_of(row.cells.begin(), row.cells.end(), has_question_mark) &&
         std::all_of(row.cells.begin(), row.cells.end(), looks_like_label) &&
         std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
           const Role role = usual_role(cell);
           return cell.size() > 1 && (role == Role::question || role == Role::answer);
         });
}

std::vector<Column> header_columns(const CsvRow& header, const FaqReadOptions& options,
                                   Builder& builder) {
  std::vector<Column> columns = name_columns(header.cells, options);
  const auto unknown = std::find_if(columns.begin(), columns.end(), [](const Column& column) {
    return column.role == Role::metadata;
  });
  if (!is_usable(columns) && columns.size() == 2 && unknown != columns.end()) {
    const bool answer = has_role(columns, Role::question);
    if ((answer ? options.answer_column + options.label_column : options.question_column).empty()) {
      unknown->role = answer ? Role::answer : Role::question;
      builder.warn(header.line,
                   fmt::format("the column '{}' is taken as the {}", excerpt(unknown->name),
                               answer ? "answer" : "question"));
    }
  }
  std::unordered_set<std::string> used;
  for (const Column& column : columns) {
    if (column.role != Role::metadata) {
      used.insert(fold_name(column.name));
    } else if (used.contains(fold_name(column.name))) {
      builder.warn(header.line, fmt::format("the second column named '{}' is kept as metadata",
                                            excerpt(column.name)));
    }
  }
  return columns;
}

/// The question is the first column that is not row numbers, and the answer is the next.
std::vector<Column> guess_columns(std::span<const CsvRow> rows, const FaqReadOptions& options,
                                  Builder& builder) {
  const std::size_t width = usual_width(rows).cells;
  if (width < 2)
    fail(ErrorCode::unsupported, "it has one column, but questions need answers or labels");
  std::vector<Column> columns = name_columns(std::vector<std::string>(width), options);
  const auto take = [&](std::size_t from, Role role) {
    while (from < width && columns[from].role != Role::metadata) ++from;
    if (from < width) columns[from].role = role;
    return from;
  };
  std::size_t first = 0;
  while (first < 2 && first + 2 < width && all_cells(rows, first, is_digits)) ++first;
  if (options.question_column.empty()) first = take(first, Role::question);
  if (!options.answer_column.empty() || !options.label_column.empty()) return columns;
  const std::size_t second = take(first, Role::answer);
  if (!options.question_column.empty()) return columns;

  const auto is_statement = [](std::string_view text) { return !text.ends_with('?'); };
  if (all_cells(rows, first, is_statement) && !all_cells(rows, second, is_statement) &&
      (all_cells(rows, first, is_one_word) || all_cells(rows, second, has_question_mark))) {
    fail(ErrorCode::bad_file,
         "line {}: no known header, and the questions seem to be in column {}, not {}: name the "
         "columns to use",
         rows.front().line, second + 1, first + 1);
  }
  builder.warn(rows.front().line,
               fmt::format("no known header, so this row is data, with the question in column {} "
                           "and its answer or label in column {}",
                           first + 1, second + 1));
  return columns;
}

/// So that text and label give the same labels without a header as with one.
void copy_answers_that_are_labels(std::vector<Column>& columns, std::vector<Record>& records) {
  if (has_role(columns, Role::label)) return;
  std::vector<std::pair<Record*, Field>> labels;
  for (Record& record : records) {
    for (const Field& field : record.fields) {
      if (columns[field.column].role != Role::answer) continue;
      if (!looks_like_label(field.text)) return;
      labels.emplace_back(&record, Field{columns.size(), field.text, field.line});
    }
  }
  columns.push_back({"label", Role::label});
  for (auto& [record, label] : labels) record->fields.push_back(std::move(label));
}

bool repeats_header(const CsvRow& row, std::span<const Column> columns) {
  std::size_t matches = 0;
  for (std::size_t i = 0; i < std::min(row.cells.size(), columns.size()); ++i) {
    if (columns[i].role == Role::metadata) continue;
    if (row.cells[i] != columns[i].name) return false;
    ++matches;
  }
  return matches >= 2;
}

Record to_record(CsvRow row, std::span<const Column> columns, bool escaped_newlines) {
  check_row_width(row, columns.size());
  Record record{row.line};
  record.fields.reserve(row.cells.size());
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    std::string& cell = row.cells[i];
    if (escaped_newlines && (columns[i].role == Role::answer || columns[i].role == Role::question))
      cell = std::string(trim(replace_all(replace_all(cell, "\\r\\n", "\n"), "\\n", "\n")));
    if (!cell.empty()) record.fields.push_back({i, std::move(cell), row.line});
  }
  return record;
}

}  // namespace

std::optional<std::size_t> find_header(std::span<const CsvRow> rows,
                                       const FaqReadOptions& options) {
  rows = rows.first(std::min(rows.size(), kTitleRows));
  FaqReadOptions by_name = options;  // A number would match any row.
  for (std::string* choice :
       {&by_name.question_column, &by_name.answer_column, &by_name.label_column}) {
    if (is_digits(*choice)) choice->clear();
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (is_usable(name_columns(rows[i].cells, by_name))) return i;
  }
  const auto first = std::find_if(rows.begin(), rows.end(),
                                  [](const CsvRow& row) { return filled_cells(row) > 1; });
  if (first == rows.end() || !is_partial_header(*first, options)) return std::nullopt;
  return first - rows.begin();
}

void read_table(std::vector<CsvRow> rows, const FaqReadOptions& options, Builder& builder) {
  const std::optional<std::size_t> header = find_header(rows, options);
  std::vector<Column> columns = header ? header_columns(rows[*header], options, builder)
                                       : guess_columns(rows, options, builder);
  with_place([&] { return fmt::format("line {}", rows[header.value_or(0)].line); },
             [&] { check_columns(columns, options, ErrorCode::bad_file); });
  for (const CsvRow& row : std::span(rows).first(header.value_or(0))) {
    if (filled_cells(row) > 1 || std::any_of(row.cells.begin(), row.cells.end(), has_question_mark))
      builder.warn(row.line, "this row is above the header, so it is left out");
  }
  const bool escaped_newlines = header && is_qna_maker(rows[*header].cells);
  std::vector<Record> records;
  records.reserve(rows.size());
  for (CsvRow& row : std::span(rows).subspan(header ? *header + 1 : 0)) {
    if (repeats_header(row, columns)) {
      builder.warn(row.line, "this row repeats the header, so it is left out");
    } else {
      if (header && row.spaced && !rows[*header].spaced && columns.size() > 2 &&
          row.cells.size() > 2) {
        builder.warn(
            row.line,
            "a space follows a separator: if a sentence was cut there, put quotes around it");
      }
      records.push_back(to_record(std::move(row), columns, escaped_newlines));
    }
  }
  if (!header) copy_answers_that_are_labels(columns, records);
  add_records(columns, std::move(records), options.input.limits, builder);
}

}  // namespace askwell::faq_import
