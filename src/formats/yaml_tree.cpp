#include <yaml.h>

#include <algorithm>
#include <memory>
#include <new>
#include <unordered_map>

#include "formats/plain_text.hpp"
#include "formats/tree.hpp"

namespace askwell {
namespace {

constexpr std::size_t kAliasBytes = std::size_t{16} << 20;
constexpr std::size_t kAliasBytesPerByte = 64;

std::string to_string(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

/// Map members arrive as a key and then a value.
void pair_keys_with_values(Tree& map) {
  std::vector<Tree> members;
  std::vector<Tree> merged;
  for (std::size_t i = 0; i + 1 < map.children.size(); i += 2) {
    Tree& value = map.children[i + 1];
    value.key = std::move(map.children[i].text);
    if (value.key == "<<" && value.is_map()) {
      merged = std::move(value.children);
    } else {
      members.push_back(std::move(value));
    }
  }
  std::move(merged.begin(), merged.end(), std::back_inserter(members));
  map.children = std::move(members);
}

class YamlEvents {
 public:
  YamlEvents(std::size_t text_bytes, const Limits& limits)
      : limits_(limits), alias_limit_(kAliasBytes + kAliasBytesPerByte * text_bytes) {
    open_.push_back({{Tree::Kind::list, 1}, {}});
  }

  void handle(const yaml_event_t& event) {
    line_ = event.start_mark.line + 1;
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return add(scalar(event), to_string(event.data.scalar.anchor));
      case YAML_ALIAS_EVENT:
        return add(copy(anchored(to_string(event.data.alias.anchor))), {});
      case YAML_SEQUENCE_START_EVENT:
        return open(Tree::Kind::list, event.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT:
        return open(Tree::Kind::map, event.data.mapping_start.anchor);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return close();
      default:
        return;
    }
  }

  Tree documents() { return std::move(open_.front().tree); }

 private:
  struct Open {
    Tree tree;
    std::string anchor;
  };

  [[nodiscard]] Tree scalar(const yaml_event_t& event) const {
    const auto& value = event.data.scalar;
    Tree tree{
        Tree::Kind::scalar, line_, {reinterpret_cast<const char*>(value.value), value.length}};
    if (value.style == YAML_LITERAL_SCALAR_STYLE) ++tree.line;  // The text starts below the "|".
    if (value.style == YAML_PLAIN_SCALAR_STYLE && is_one_of(tree.text, {"~", "null"}))
      tree.text.clear();
    return tree;
  }

  void open(Tree::Kind kind, const yaml_char_t* anchor) {
    if (open_.size() > limits_.max_nesting) fail_on_nesting(line_, limits_);
    open_.push_back({{kind, line_}, to_string(anchor)});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    if (closed.tree.is_map()) pair_keys_with_values(closed.tree);
    add(std::move(closed.tree), closed.anchor);
  }

  void add(Tree tree, const std::string& anchor) {
    if (!anchor.empty()) anchors_[anchor] = copy(tree);
    open_.back().tree.children.push_back(std::move(tree));
  }

  [[nodiscard]] const Tree& anchored(const std::string& name) const {
    const auto found = anchors_.find(name);
    if (found == anchors_.end())
      fail(ErrorCode::bad_file, "line {}: the alias *{} has no anchor", line_, excerpt(name));
    return found->second;
  }

  Tree copy(const Tree& tree) {
    charge(tree, open_.size());
    return tree;
  }

  void charge(const Tree& tree, std::size_t depth) {
    if (!tree.is_scalar() && depth > limits_.max_nesting) fail_on_nesting(line_, limits_);
    alias_bytes_ += sizeof(Tree) + tree.text.size() + tree.key.size();
    if (alias_bytes_ > alias_limit_) {
      fail(ErrorCode::limit_exceeded, "line {}: past the limit on alias expansion ({} bytes)",
           line_, alias_limit_);
    }
    for (const Tree& child : tree.children) charge(child, depth + 1);
  }

  const Limits& limits_;
  std::size_t alias_limit_;
  std::size_t alias_bytes_ = 0;
  std::size_t line_ = 1;
  std::vector<Open> open_;
  std::unordered_map<std::string, Tree> anchors_;
};

[[noreturn]] void fail_on_syntax(const yaml_parser_t& parser, std::string_view text) {
  if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  const std::size_t line = parser.error == YAML_READER_ERROR
                               ? LineCounter(text).line_at(parser.problem_offset)
                               : parser.problem_mark.line + 1;
  fail(ErrorCode::bad_file, "line {}: not valid YAML: {}{}", line, parser.problem,
       parser.context == nullptr
           ? ""
           : fmt::format(" {} from line {}", parser.context, parser.context_mark.line + 1));
}

}  // namespace

Tree parse_yaml_documents(std::string_view text, const Limits& limits) {
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> parser_owner(
      &parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
  YamlEvents events(text.size(), limits);
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) fail_on_syntax(parser, text);
    const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> event_owner(
        &event, yaml_event_delete);
    if (event.type == YAML_STREAM_END_EVENT) return events.documents();
    events.handle(event);
  }
}

}  // namespace askwell
