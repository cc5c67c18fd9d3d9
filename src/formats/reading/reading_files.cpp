#include "askwell/formats/reading_files.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "formats/plain_text.hpp"
#include "formats/reading/csv_reader.hpp"
#include "formats/reading/extras.hpp"
#include "formats/reading/fields.hpp"
#include "formats/reading/places.hpp"
#include "formats/reading/scenes.hpp"

namespace askwell {
namespace {

using reading::for_each_item;
using reading::without_marker;

template <class Visit>
void for_each_paragraph(const Json& file, const Visit& visit) {
  for_each_item(file, "data", [&](const Json& article) {
    for_each_item(article, "paragraphs", [&](const Json& paragraph) { visit(paragraph, article); });
  });
}

ReadingFormat recognise(const Json& file) {
  if (const auto declared = reading::declared_format(file)) return *declared;
  bool scenes = false;
  bool dialogues = false;
  for_each_paragraph(file, [&](const Json& paragraph, const Json& /*article*/) {
    scenes = scenes || reading::is_scene(paragraph);
    if (scenes || dialogues) return;
    const auto context = member<std::string>(paragraph, "context");
    dialogues = without_marker(context).size() != context.size();
    for (const Json& question : array_member(paragraph, "qas")) {
      for (const std::string_view key : {"orig_answer", "yesno", "followup"})
        dialogues = dialogues || find_member(question, key) != nullptr;
    }
  });
  if (scenes) return ReadingFormat::friendsqa;
  return dialogues ? ReadingFormat::quac : ReadingFormat::squad;
}

/// Reads the answers that SQuAD and QuAC give as a text and its offset.
class SpanAnswers {
 public:
  SpanAnswers(std::string_view passage, bool dialogue)
      : passage_(passage), code_points_(passage), dialogue_(dialogue) {}

  void read(const Json& json, LabelledQuestion& question) const {
    if (dialogue_) {
      question.affirmation = labelled_act(json, reading::kYesNoLetters);
      question.continuation = labelled_act(json, reading::kFollowUpLetters);
    }
    if (optional_member<bool>(json, "is_impossible").value_or(false)) return;
    std::size_t refusals = 0;
    for_each_item(json, "answers", [&](const Json& answer) {
      if (is_refusal(answer)) {
        ++refusals;
        return;
      }
      question.references.push_back(member<std::string>(answer, "text"));
      if (const auto found = place(answer)) question.places.push_back(*found);
    });
    if (refusals >= question.references.size()) {
      question.references.clear();
      question.places.clear();
    }
    const Json& answers = array_member(json, "answers");
    const Json* given = find_member(json, "orig_answer");
    if (given == nullptr && !answers.empty()) given = &answers.front();
    if (given == nullptr) return;
    with_place([] { return "orig_answer"; }, [&] { read_given(*given, question); });
  }

 private:
  template <class Act>
  static std::optional<Act> labelled_act(const Json& json, const Names<Act, kActClasses>& letters) {
    const Json* unlabelled = find_member(reading::extras_of(json), "unlabelled");
    if (unlabelled != nullptr && find_member(*unlabelled, letters.subject) != nullptr)
      return std::nullopt;
    return reading::act_member(json, letters);
  }

  void read_given(const Json& answer, LabelledQuestion& question) const {
    question.given = place(answer).value_or(TextRange{});
    const auto edited = optional_member<std::string>(answer, "input_text");
    if (edited && *edited != member<std::string>(answer, "text")) question.wording = *edited;
  }

  [[nodiscard]] std::size_t start_of(const Json& answer) const {
    return code_points_.byte_of(reading::offset_hint(find_member(answer, "answer_start")));
  }

  /// The marker is ordinary text where the passage itself has it.
  [[nodiscard]] bool is_refusal(const Json& answer) const {
    return dialogue_ && member<std::string>(answer, "text") == kCannotAnswer &&
           !passage_.substr(start_of(answer)).starts_with(kCannotAnswer);
  }

  [[nodiscard]] std::optional<TextRange> place(const Json& answer) const {
    if (is_refusal(answer)) return std::nullopt;
    return reading::nearest_place(passage_, {0, passage_.size()},
                                  member<std::string>(answer, "text"), start_of(answer));
  }

  std::string_view passage_;
  reading::CodePoints code_points_;
  bool dialogue_;
};

class SetBuilder {
 public:
  explicit SetBuilder(ReadingFormat format) { data_.format = format; }

  void add(const Json& paragraph, const Json& article) {
    data_.format == ReadingFormat::friendsqa ? add_scene(paragraph) : add_context(paragraph);
    if (data_.titles.size() == data_.passages.size()) return;
    const auto text = [&](const char* key) {
      return reading::nearest_text(paragraph, article, key);
    };
    data_.titles.push_back(text("title"));
    if (data_.titles.back().empty()) data_.titles.back() = text("section_title");
    data_.backgrounds.push_back(text("background"));
  }

  ReadingSet finish() && { return std::move(data_); }

 private:
  void add_scene(const Json& scene) {
    Passage passage;
    reading::append_scene(scene, passage);
    if (trim(passage.text).empty()) fail(ErrorCode::bad_file, "the scene is empty");
    data_.passages.push_back(passage.text);
    const reading::CodePoints code_points(passage.text);
    std::size_t turn = 0;
    for_each_item(scene, "qas", [&](const Json& json) {
      LabelledQuestion& question = add_question(json);
      if (!reading::extra<bool>(json, "follows_on").value_or(false)) turn = 0;
      question.turn = turn++;
      reading::read_scene_answers(json, scene, passage, code_points, question);
    });
    data_.utterances.push_back(std::move(passage.utterances));
  }

  void add_context(const Json& paragraph) {
    const bool dialogue = data_.format == ReadingFormat::quac;
    const auto context = member<std::string>(paragraph, "context");
    const std::string_view passage = dialogue ? without_marker(context) : context;
    if (trim(passage).empty()) fail(ErrorCode::bad_file, "\"context\" is empty");
    const bool repeated = reading::extra<bool>(paragraph, "same_passage").value_or(false) &&
                          !data_.passages.empty() && data_.passages.back() == passage;
    if (!repeated) data_.passages.emplace_back(passage);
    const SpanAnswers answers(passage, dialogue);
    std::size_t turn = 0;
    for_each_item(paragraph, "qas", [&](const Json& json) {
      LabelledQuestion& question = add_question(json);
      if (dialogue) question.turn = turn++;
      answers.read(json, question);
    });
  }

  /// A question about the latest passage.
  LabelledQuestion& add_question(const Json& json) {
    std::string id = reading::id_member(json, "id");
    if (!ids_.insert(id).second) fail(ErrorCode::bad_file, "the id '{}' is used twice", id);
    auto text = member<std::string>(json, "question");
    if (trim(text).empty()) fail(ErrorCode::bad_file, "\"question\" is empty");
    data_.questions.push_back({std::move(id), std::move(text), data_.passages.size() - 1, {}});
    reading::read_acts_and_wording(json, data_.questions.back());
    return data_.questions.back();
  }

  ReadingSet data_;
  std::unordered_set<std::string> ids_;
};

ReadingSet read_json_set(std::string_view text, const Limits& limits) {
  const Json file = parse_json(text, limits);
  SetBuilder builder(recognise(file));
  for_each_paragraph(
      file, [&](const Json& paragraph, const Json& article) { builder.add(paragraph, article); });
  return std::move(builder).finish();
}

/// Broken JSON counts too. CSV cannot hold that key, since it doubles its quotes.
bool is_meant_as_json(std::string_view text) {
  text = trim(text);
  return text.starts_with('{') || starts_like_json(text) || text.contains("\"paragraphs\":");
}

template <class Item>
void clear_if_all_empty(std::vector<Item>& items) {
  if (std::all_of(items.begin(), items.end(), [](const Item& item) { return item.empty(); }))
    items.clear();
}

}  // namespace

ReadingSet parse_passage_set(std::string_view text, const Limits& limits) {
  text = without_byte_order_mark(text);
  ReadingSet data =
      is_meant_as_json(text) ? read_json_set(text, limits) : reading::read_csv_set(text);
  clear_if_all_empty(data.titles);
  clear_if_all_empty(data.backgrounds);
  clear_if_all_empty(data.utterances);
  return data;
}

ReadingSet parse_reading_set(std::string_view text, const Limits& limits) {
  ReadingSet data = parse_passage_set(text, limits);
  if (data.questions.empty()) fail(ErrorCode::bad_file, "it holds no questions");
  return data;
}

ReadingSet read_reading_set(const std::filesystem::path& path, const ReadOptions& options) {
  const std::string text = read_text(path, options);
  ReadingSet data = with_place([&] { return path.string(); },
                               [&] { return parse_reading_set(text, options.limits); });
  data.name = path.string();
  return data;
}

}  // namespace askwell
