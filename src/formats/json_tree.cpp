#include <istream>
#include <streambuf>

#include "formats/plain_text.hpp"
#include "formats/tree.hpp"
#include "support/json.hpp"

namespace askwell {
namespace {

/// Tells how far the parser has read, which its events do not.
class TextBuffer : public std::streambuf {
 public:
  explicit TextBuffer(std::string_view text) {
    char* start = const_cast<char*>(text.data());  // A get area is never written to.
    setg(start, start, start + text.size());
  }
  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(gptr() - eback()); }
};

class TreeEvents final : public Json::json_sax_t {
 public:
  TreeEvents(std::string_view text, const TextBuffer& buffer, const Limits& limits, Tree& root)
      : lines_(text), buffer_(buffer), limits_(limits), open_{&root} {}

  bool null() override { return scalar({}); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return scalar(text);
  }
  bool string(string_t& text) override { return scalar(text); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Tree::Kind::map); }
  bool start_array(std::size_t /*size*/) override { return open(Tree::Kind::list); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    open_.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    key_ = name;
    return true;
  }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  Tree& add(Tree::Kind kind) {
    return open_.back()->children.emplace_back(
        Tree{kind, lines_.line_at(buffer_.offset() - 1), {}, std::exchange(key_, {})});
  }
  bool scalar(std::string text) {
    add(Tree::Kind::scalar).text = std::move(text);
    return true;
  }
  bool open(Tree::Kind kind) {
    Tree& tree = add(kind);
    if (open_.size() > limits_.max_nesting) fail_on_nesting(tree.line, limits_);
    open_.push_back(&tree);
    return true;
  }

  LineCounter lines_;
  const TextBuffer& buffer_;
  const Limits& limits_;
  std::vector<Tree*> open_;
  std::string key_;
};

}  // namespace

void for_each_json_value(std::string_view text, const Limits& limits,
                         const std::function<void(Tree&&, std::size_t end)>& visit) {
  Tree values{Tree::Kind::list, 1};
  TextBuffer buffer(text);
  std::istream input(&buffer);
  TreeEvents events(text, buffer, limits, values);
  const std::size_t end = text.find_last_not_of(" \t\r\n") + 1;
  for (std::size_t start = 0; start < end; start = buffer.offset()) {
    if (Json::sax_parse(input, &events, Json::input_format_t::json, /*strict=*/false)) {
      visit(std::move(values.children.back()), buffer.offset());
      values.children.clear();
      continue;
    }
    // parse_json words the error. Empty lines stand for the values before, to keep its line right.
    const std::size_t line = LineCounter(text).line_at(start);
    parse_json(std::string(line - 1, '\n').append(text.substr(start)), limits);
    fail(ErrorCode::bad_file, "line {}: not valid JSON", line);
  }
}

Tree parse_json_values(std::string_view text, const Limits& limits) {
  Tree values{Tree::Kind::list, 1};
  for_each_json_value(text, limits, [&](Tree&& value, std::size_t /*end*/) {
    values.children.push_back(std::move(value));
  });
  return values;
}

}  // namespace askwell
