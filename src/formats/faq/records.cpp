#include "formats/faq/records.hpp"

#include <algorithm>
#include <unordered_map>

#include "askwell/text/lines.hpp"
#include "formats/plain_text.hpp"
#include "formats/tree.hpp"

namespace askwell::faq_import {
namespace {

std::string_view first_text(const Record& record, std::span<const Column> columns, Role role) {
  for (const Field& field : record.fields) {
    if (columns[field.column].role == role) return field.text;
  }
  return {};
}

/// Next to answers, a category is a label only if each has exactly one answer, and the reverse.
bool categories_are_labels(std::span<const Column> columns, std::span<const Record> records) {
  if (!has_role(columns, Role::category) || !has_role(columns, Role::answer)) return true;
  std::unordered_map<std::string_view, std::string_view> answers;
  std::unordered_map<std::string_view, std::string_view> categories;
  for (const Record& record : records) {
    const std::string_view category = first_text(record, columns, Role::category);
    const std::string_view answer = first_text(record, columns, Role::answer);
    if (is_out_of_scope(category) || (category.empty() && answer.empty())) continue;
    if (answers.try_emplace(category, answer).first->second != answer) return false;
    if (!answer.empty() && categories.try_emplace(answer, category).first->second != category)
      return false;
  }
  return true;
}

/// QnA Maker writes "name:value|name:value".
void add_tags(std::string_view tags, Row& row) {
  for_each_line(replace_all(tags, "|", "\n"), [&](std::string_view tag, std::size_t /*number*/) {
    const std::size_t colon = tag.find(':');
    if (colon != std::string_view::npos) {
      row.metadata.emplace_back(trim(tag.substr(0, colon)), trim(tag.substr(colon + 1)));
    } else if (!trim(tag).empty()) {
      row.metadata.emplace_back("metadata", trim(tag));
    }
  });
}

void add_prompts(std::string_view json, const Limits& limits, Row& row) {
  std::vector<const Tree*> prompts;
  const Tree values = parse_json_values(json, limits);
  for (const Tree& list : values.children) {
    if (!list.is_list()) fail(ErrorCode::bad_file, "it must be a JSON array");
    for (const Tree& prompt : list.children) prompts.push_back(&prompt);
  }
  std::stable_sort(prompts.begin(), prompts.end(), [](const Tree* left, const Tree* right) {
    const std::string& first = (*left)["displayOrder"].text;
    const std::string& second = (*right)["displayOrder"].text;
    return first.size() != second.size() ? first.size() < second.size() : first < second;
  });
  for (const Tree* prompt : prompts) {
    if (!prompt->has("displayText")) fail(ErrorCode::bad_file, "a prompt has no displayText");
    row.follow_ups.push_back({(*prompt)["displayText"].text, (*prompt)["qnaId"].text});
  }
}

void add_field(const Column& column, Field field, bool label_categories, const Limits& limits,
               Row& row) {
  switch (column.role) {
    case Role::question:
      row.questions.push_back({std::move(field.text), field.line});
      return;
    case Role::answer:
      return row.add_answer(field.text);
    case Role::tags:
      return add_tags(field.text, row);
    case Role::prompts:
      return with_place([&] { return fmt::format("line {}: {}", field.line, column.name); },
                        [&] { add_prompts(field.text, limits, row); });
    case Role::ignored:
      return;
    default:
      break;
  }
  const bool label = column.role == Role::category ? label_categories || is_out_of_scope(field.text)
                                                   : column.role != Role::metadata;
  if (label && row.label.empty()) {
    row.label = std::move(field.text);
    row.label_is_id = column.role == Role::id;
    row.label_is_category = column.role == Role::category;
  } else {
    if (fold_name(column.name) == "iscontextonly")
      row.follow_up_only = ascii_lower(field.text) == "true";
    row.metadata.emplace_back(column.name, std::move(field.text));
  }
}

}  // namespace

void add_records(std::span<const Column> columns, std::vector<Record> records, const Limits& limits,
                 Builder& builder) {
  const bool label_categories = categories_are_labels(columns, records);
  const bool has_questions = has_role(columns, Role::question);
  for (Record& record : records) {
    Row row{record.line};
    for (Field& field : record.fields) {
      const Column& column = columns[field.column];
      add_field(column, std::move(field), label_categories, limits, row);
    }
    row.label_is_category = row.label_is_category && !row.answer.empty();
    if (has_questions && row.questions.empty() && !(row.label.empty() && row.answer.empty()))
      builder.warn(row.line, "the question is empty");
    builder.add(std::move(row));
  }
}

}  // namespace askwell::faq_import
