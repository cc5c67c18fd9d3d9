#include "askwell/formats/squad.hpp"

#include <unordered_set>

#include "askwell/support/files.hpp"
#include "askwell/text/utf8.hpp"
#include "support/json.hpp"

namespace askwell {
namespace {

/// Calls `visit` on each item of an array member, naming the item in any error.
template <class Visit>
void for_each_item(const Json& object, std::string_view key, const Visit& visit) {
  const Json& items = array_member(object, key);
  for (std::size_t i = 0; i < items.size(); ++i) {
    with_place([&] { return fmt::format("{}[{}]", key, i); }, [&] { visit(items[i]); });
  }
}

std::string text_member(const Json& object, std::string_view key) {
  auto text = member<std::string>(object, key);
  if (trim(text).empty()) fail(ErrorCode::bad_file, "\"{}\" is empty", key);
  return text;
}

LabelledQuestion read_question(const Json& json, std::size_t passage) {
  const Json* id = find_member(json, "id");
  LabelledQuestion question{
      id != nullptr && id->is_number() ? id->dump() : member<std::string>(json, "id"),
      text_member(json, "question"),
      passage,
      {}};
  if (optional_member<bool>(json, "is_impossible").value_or(false)) return question;
  for_each_item(json, "answers", [&](const Json& answer) {
    question.references.push_back(member<std::string>(answer, "text"));
  });
  return question;
}

}  // namespace

ReadingSet parse_squad(std::string_view json, const Limits& limits) {
  ReadingSet data;
  std::unordered_set<std::string> ids;
  for_each_item(parse_json(json, limits), "data", [&](const Json& article) {
    for_each_item(article, "paragraphs", [&](const Json& paragraph) {
      data.passages.push_back(text_member(paragraph, "context"));
      if (data.passages.back().ends_with(" CANNOTANSWER")) {
        fail(ErrorCode::unsupported,
             "this is a QuAC dialogue, which SQuAD's metrics would score wrongly");
      }
      for_each_item(paragraph, "qas", [&](const Json& question) {
        const std::string& id =
            data.questions.emplace_back(read_question(question, data.passages.size() - 1)).id;
        if (!ids.insert(id).second) fail(ErrorCode::bad_file, "the id '{}' is used twice", id);
      });
    });
  });
  if (data.questions.empty()) fail(ErrorCode::bad_file, "it holds no questions");
  return data;
}

ReadingSet read_squad(const std::filesystem::path& path, const ReadOptions& options) {
  const std::string text = read_text(path, options);
  return with_place([&] { return path.string(); },
                    [&] { return parse_squad(text, options.limits); });
}

void write_squad_predictions(const std::filesystem::path& path, const ReadingSet& data,
                             std::span<const std::string> predictions) {
  if (predictions.size() != data.questions.size()) {
    fail(ErrorCode::invalid_argument, "{} predictions for {} questions", predictions.size(),
         data.questions.size());
  }
  Json object = Json::object();
  for (std::size_t i = 0; i < predictions.size(); ++i)
    object[data.questions[i].id] = predictions[i];
  write_file(path, {object.dump(), "\n"});
}

}  // namespace askwell
