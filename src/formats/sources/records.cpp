#include <algorithm>
#include <optional>
#include <unordered_map>

#include "formats/plain_text.hpp"
#include "formats/sources/readers.hpp"
#include "formats/tree.hpp"

namespace askwell::sources {
namespace {

/// The first of these members that is filled in, else the first that is there, else null.
const Tree* find_field(const Tree& record, std::initializer_list<std::string_view> names) {
  const Tree* empty = nullptr;
  for (const std::string_view name : names) {
    const Tree& field = record[name];
    if (field.line == 0 || !field.is_scalar()) continue;
    if (!trim_spaces(field.text).empty()) return &field;
    if (empty == nullptr) empty = &field;
  }
  return empty;
}

/// A scalar gives one pair, and an array one for each of its scalars. Every passage holds a copy,
/// so another form of the text, or an embedding, is left out.
void add_metadata(const Tree& field, Metadata& metadata) {
  constexpr std::size_t kLongestValue = 1024;
  constexpr std::size_t kLongestArray = 64;
  const auto add = [&](const std::string& value) {
    if (!value.empty() && value.size() <= kLongestValue) metadata.emplace_back(field.key, value);
  };
  add(field.text);
  if (!field.is_list() || field.children.size() > kLongestArray) return;
  for (const Tree& item : field.children) add(item.text);
}

class RecordReader {
 public:
  explicit RecordReader(const std::string& source) : source_(source) {}

  /// `number` names a record that has no id.
  std::optional<Document> read(const Tree& record, std::size_t number) {
    if (!record.is_map())
      fail(ErrorCode::bad_file, "line {}: a record must be an object", record.line);
    const Tree* text = find_field(record, {"text", "content", "body", "passage", "context"});
    if (text == nullptr) {
      fail(ErrorCode::bad_file,
           R"(line {}: the record has no string "text", "content", "body", "passage" or "context")",
           record.line);
    }
    if (trim_spaces(text->text).empty()) return std::nullopt;
    const Tree* id = find_field(record, {"id", "_id"});
    const std::string name = id != nullptr && !id->text.empty() ? id->text : std::to_string(number);
    if (const auto [first, added] = lines_.emplace(name, record.line); !added) {
      fail(ErrorCode::bad_file, "line {}: the id '{}' is also that of line {}", record.line,
           excerpt(name), first->second);
    }
    const Tree& title = record["title"];
    const Tree& background = record["background"];
    Document document{fmt::format("{}#{}", source_, name),
                      {{.text = text->text, .line = record.line}},
                      single_spaced(title.text),
                      background.text};
    for (const Tree& field : record.children) {
      if (&field == text || &field == id || &field == &title || &field == &background) continue;
      add_metadata(field, document.metadata);
      if (!field.is_map() || ascii_lower(field.key) != "metadata") continue;
      for (const Tree& inner : field.children) add_metadata(inner, document.metadata);
    }
    return document;
  }

 private:
  const std::string& source_;
  std::unordered_map<std::string, std::size_t> lines_;
};

}  // namespace

void for_each_record(std::string_view text, const std::string& source, const Limits& limits,
                     const RecordVisit& visit) {
  RecordReader reader(source);
  std::size_t items = 0;
  for_each_json_value(without_byte_order_mark(text), limits, [&](Tree&& value, std::size_t end) {
    const auto read = [&](const Tree& record, std::size_t number) {
      if (auto document = reader.read(record, number)) visit(*std::move(document), end);
    };
    if (!value.is_list()) return read(value, value.line);
    // An array is often all on one line, so its records are counted instead.
    for (const Tree& record : value.children) read(record, ++items);
  });
}

}  // namespace askwell::sources
