#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/formats/faq_files.hpp"
#include "formats/table_layout.hpp"

namespace askwell::faq_import {

enum class Role {
  metadata,
  question,
  answer,
  label,
  category,  ///< A label, unless it turns out to gather different answers.
  // QnA Maker's.
  id,
  tags,
  prompts,
  ignored,
};

struct Column {
  std::string name;
  Role role = Role::metadata;
};

/// What a usual header name stands for, or else metadata.
Role usual_role(std::string_view name);

bool has_role(std::span<const Column> columns, Role role);

/// Whether two of question, answer and label are among them.
bool is_usable(std::span<const Column> columns);

bool is_qna_maker(std::span<const std::string> names);

/// Gives each name a role from the options, or else from the usual names.
std::vector<Column> name_columns(std::span<const std::string> names, const FaqReadOptions& options);

/// Fails if a column that the options name is not among `columns`, or if they are not usable.
void check_columns(std::span<const Column> columns, const FaqReadOptions& options, ErrorCode code);

}  // namespace askwell::faq_import
