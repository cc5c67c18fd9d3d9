#include <algorithm>
#include <unordered_map>

#include "formats/faq/readers.hpp"
#include "formats/faq/records.hpp"
#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

template <class Test>
bool all_children(const Tree& tree, const Test& test) {
  return !tree.children.empty() && std::all_of(tree.children.begin(), tree.children.end(), test);
}

template <class Test>
bool any_child(const Tree& tree, const Test& test) {
  return std::any_of(tree.children.begin(), tree.children.end(), test);
}

bool is_scalar(const Tree& tree) { return tree.is_scalar(); }
bool is_flat_list(const Tree& tree) { return tree.is_list() && all_children(tree, is_scalar); }

class ObjectReader {
 public:
  ObjectReader(const FaqReadOptions& options, Builder& builder)
      : options_(options), builder_(builder) {}

  void read(const Tree& values) {
    const Tree& root = values.children.size() == 1 ? values.children.front() : values;
    if (root.is_list() && all_children(root, is_flat_list)) return read_rows(root);
    if (is_map_of_columns(root)) {
      collect_columns(root);
    } else if (root.is_map() && !is_record(root) && !holds_records(root) && read_map(root)) {
      return;
    } else {
      collect(root, nullptr);
    }
    if (names_.empty()) fail(ErrorCode::unsupported, "it holds no objects with questions");
    std::vector<Column> columns = name_columns(names_, options_);
    check_columns(columns, options_, ErrorCode::unsupported);
    for (Column& column : columns) {
      if (column.name.starts_with(kMetadataPrefix)) column.name.erase(0, kMetadataPrefix.size());
    }
    for (const std::size_t line : strays_) builder_.warn(line, "not an object, so it is left out");
    add_records(columns, std::move(records_), options_.input.limits, builder_);
  }

 private:
  static constexpr std::string_view kMetadataPrefix = "metadata.";

  /// Names are few and records many, so each name is looked up once.
  Role role_of(const std::string& key) {
    const auto [found, is_new] = roles_.try_emplace(key);
    if (is_new) {
      const std::string folded = fold_name(key);
      const auto is = [&](const std::string& name) {
        return !name.empty() && fold_name(name) == folded;
      };
      found->second = is(options_.question_column) ? Role::question
                      : is(options_.answer_column) ? Role::answer
                      : is(options_.label_column)  ? Role::label
                                                   : usual_role(key);
    }
    return found->second;
  }

  bool has_member(const Tree& tree, Role role) {
    return any_child(tree, [&](const Tree& member) { return role_of(member.key) == role; });
  }

  bool is_record(const Tree& tree) {
    if (!tree.is_map()) return false;
    const bool answer = has_member(tree, Role::answer);
    const bool label = has_member(tree, Role::label) || has_member(tree, Role::category);
    return has_member(tree, Role::question) ? answer || label : answer && label;
  }

  bool is_answered(const Tree& tree) { return is_record(tree) && has_member(tree, Role::answer); }

  bool holds_records(const Tree& tree) {
    return any_child(tree,
                     [&](const Tree& child) { return is_record(child) || holds_records(child); });
  }

  /// As data frames are saved: {"question": [...], "answer": [...]}.
  bool is_map_of_columns(const Tree& tree) {
    return is_record(tree) && all_children(tree, [&](const Tree& column) {
             return all_children(column, is_scalar) && column.kind == tree.children[0].kind &&
                    column.children.size() == tree.children[0].children.size();
           });
  }

  void collect_columns(const Tree& tree) {
    for (std::size_t i = 0; i < tree.children[0].children.size(); ++i) {
      Record& record = records_.emplace_back(Record{tree.children[0].children[i].line});
      for (const Tree& column : tree.children) add_fields(column.key, column.children[i], record);
    }
  }

  /// Finds records under any wrapping. `group` is the nearest object around them.
  void collect(const Tree& tree, const Tree* group) {
    if (tree.is_scalar()) {
      if (!tree.text.empty()) strays_.push_back(tree.line);
    } else if (tree.is_list()) {
      const Tree* category = group == nullptr ? nullptr : group_name(*group);
      for (const Tree& item : tree.children) {
        const std::size_t before = records_.size();
        collect(item, nullptr);
        if (category != nullptr && records_.size() == before + 1)
          add_fields(category->key, *category, records_.back());
      }
    } else if (const bool wraps = !is_answered(tree) && holds_records(tree);
               wraps || is_wrapper(tree)) {
      for (const Tree& member : tree.children) {
        if (wraps ? is_record(member) || holds_records(member) : member.is_list())
          collect(member, &tree);
      }
    } else {
      Record& record = records_.emplace_back(Record{tree.line});
      for (const Tree& member : tree.children) add_fields(member.key, member, record);
    }
  }

  /// An object around a list of objects whose names are not the usual ones.
  bool is_wrapper(const Tree& tree) {
    return !is_record(tree) && any_child(tree, [](const Tree& member) {
      return member.is_list() && all_children(member, [](const Tree& item) {
               return item.is_map() && item.children.size() > 1;
             });
    });
  }

  static const Tree* group_name(const Tree& group) {
    constexpr std::size_t kFewMembers = 16;
    if (group.children.size() > kFewMembers) return nullptr;
    for (const Tree& member : group.children) {
      if (member.is_scalar() && usual_role(member.key) == Role::category) return &member;
    }
    return nullptr;
  }

  void add_fields(const std::string& name, const Tree& value, Record& record) {
    if (value.is_scalar()) {
      const std::size_t column = column_of(name);
      const std::string_view text = trim_spaces(value.text);
      if (!text.empty()) record.fields.push_back({column, std::string(text), value.line});
      return;
    }
    for (const Tree& child : value.children) {
      const bool is_the_value = value.is_list() || (role_of(name) != Role::metadata &&
                                                    is_one_of(child.key, {"text", "name"}));
      add_fields(is_the_value ? name : excerpt(name) + "." + child.key, child, record);
    }
  }

  std::size_t column_of(const std::string& name) {
    const auto [known, is_new] = columns_.try_emplace(name);
    if (is_new) {
      known->second = folded_columns_.try_emplace(fold_name(name), names_.size()).first->second;
      if (known->second == names_.size()) names_.push_back(name);
    }
    return known->second;
  }

  void read_rows(const Tree& list) {
    std::vector<CsvRow> rows;
    for (const Tree& item : list.children) {
      CsvRow& row = rows.emplace_back(CsvRow{{}, item.line});
      for (const Tree& cell : item.children) row.cells.emplace_back(trim_spaces(cell.text));
    }
    read_table(std::move(rows), options_, builder_);
  }

  /// Reads {"question?": "answer"} or {"label": ["question", ...]}. Settings files are maps too,
  /// so some text must look like a question.
  bool read_map(const Tree& map) {
    const auto asks = [](const Tree& item) { return has_question_mark(item.text); };
    const bool answers =
        any_child(map, [](const Tree& member) { return has_question_mark(member.key); }) &&
        all_children(map, is_scalar);
    const bool labels = all_children(map, is_flat_list) &&
                        any_child(map, [&](const Tree& list) { return any_child(list, asks); });
    if (!answers && !labels) return false;
    for (const Tree& member : map.children) {
      Row row{member.line};
      if (answers) {
        row.add_question(member.key, member.line);
        row.add_answer(member.text);
      } else {
        row.label = trim_spaces(member.key);
        for (const Tree& question : member.children) row.add_question(question.text, question.line);
      }
      builder_.add(std::move(row));
    }
    return true;
  }

  const FaqReadOptions& options_;
  Builder& builder_;
  std::unordered_map<std::string, Role> roles_;
  std::unordered_map<std::string, std::size_t> columns_;
  std::unordered_map<std::string, std::size_t> folded_columns_;
  std::vector<std::string> names_;
  std::vector<Record> records_;
  std::vector<std::size_t> strays_;
};

}  // namespace

void read_objects(const Tree& values, const FaqReadOptions& options, Builder& builder) {
  ObjectReader(options, builder).read(values);
}

}  // namespace askwell::faq_import
