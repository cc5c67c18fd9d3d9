#include <unordered_set>

#include "formats/plain_text.hpp"
#include "formats/reading/fields.hpp"
#include "formats/reading/scenes.hpp"
#include "formats/sources/readers.hpp"

namespace askwell::sources {
namespace {

using reading::nearest_text;

class PassageList {
 public:
  explicit PassageList(const std::string& source) : source_(source) {}

  void add(const Json& paragraph, const Json& article) {
    std::string title = nearest_text(paragraph, article, "title");
    Passage passage;
    if (reading::is_scene(paragraph)) {
      reading::append_scene(paragraph, passage);
    } else {
      passage.text = reading::without_marker(member<std::string>(paragraph, "context"));
      // SQuAD's titles are those of Wikipedia's addresses.
      if (!title.contains(" ")) title = replace_all(title, "_", " ");
    }
    if (trim_spaces(passage.text).empty() || !seen_.insert(passage.text).second) return;
    documents_.push_back(
        {fmt::format("{}#{}", source_, documents_.size() + 1),
         {{std::move(passage.text), nearest_text(paragraph, article, "section_title")}},
         single_spaced(title),
         nearest_text(paragraph, article, "background")});
  }

  std::vector<Document> finish() && { return std::move(documents_); }

 private:
  const std::string& source_;
  std::unordered_set<std::string> seen_;
  std::vector<Document> documents_;
};

}  // namespace

bool holds_records(std::string_view text) {
  text = trim(without_byte_order_mark(text));
  if (text.starts_with('[')) return !reading::looks_like_scenes(text);
  // JSON Lines is often saved as .json.
  const std::size_t end = text.find('\n');
  return end != std::string_view::npos && trim(text.substr(0, end)).ends_with('}') &&
         trim(text.substr(end)).starts_with('{');
}

std::vector<Document> read_data_set(std::string_view text, const std::string& source,
                                    const Limits& limits) {
  const Json file = parse_json(text, limits);
  const Json* articles = find_member(file, "data");
  PassageList passages(source);
  if (file.is_array()) {
    for (std::size_t i = 0; i < file.size(); ++i)
      with_place([&] { return fmt::format("[{}]", i); }, [&] { passages.add(file[i], file[i]); });
  } else if (reading::is_scene(file)) {
    passages.add(file, file);
  } else if (articles != nullptr && articles->is_array() && !articles->empty() &&
             find_member(articles->front(), "paragraphs") != nullptr) {
    reading::for_each_item(file, "data", [&](const Json& article) {
      reading::for_each_item(article, "paragraphs",
                             [&](const Json& paragraph) { passages.add(paragraph, article); });
    });
  } else {
    fail(ErrorCode::unsupported, "it is not SQuAD, QuAC, DoQA, FriendsQA or an array of records");
  }
  return std::move(passages).finish();
}

}  // namespace askwell::sources
