#include "askwell/formats/reading_files.hpp"

#include <unordered_set>
#include <utility>

#include "formats/reading/fields.hpp"
#include "formats/reading/places.hpp"
#include "formats/reading/scenes.hpp"

namespace askwell {
namespace {

using reading::for_each_item;
using reading::without_marker;

template <class Visit>
void for_each_paragraph(const Json& file, const Visit& visit) {
  for_each_item(file, "data",
                [&](const Json& article) { for_each_item(article, "paragraphs", visit); });
}

ReadingFormat recognise(const Json& file) {
  bool scenes = false;
  bool dialogues = false;
  for_each_paragraph(file, [&](const Json& paragraph) {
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
      question.affirmation = reading::act_member(json, reading::kYesNoLetters);
      question.continuation = reading::act_member(json, reading::kFollowUpLetters);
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
    question.given = with_place([] { return "orig_answer"; },
                                [&] { return place(*given).value_or(TextRange{}); });
  }

 private:
  [[nodiscard]] bool is_refusal(const Json& answer) const {
    return dialogue_ && member<std::string>(answer, "text") == kCannotAnswer;
  }

  [[nodiscard]] std::optional<TextRange> place(const Json& answer) const {
    if (is_refusal(answer)) return std::nullopt;
    const std::size_t start = reading::offset_hint(find_member(answer, "answer_start"));
    return reading::nearest_place(passage_, {0, passage_.size()},
                                  member<std::string>(answer, "text"), code_points_.byte_of(start));
  }

  std::string_view passage_;
  reading::CodePoints code_points_;
  bool dialogue_;
};

class SetBuilder {
 public:
  explicit SetBuilder(ReadingFormat format) { data_.format = format; }

  void add(const Json& paragraph) {
    data_.format == ReadingFormat::friendsqa ? add_scene(paragraph) : add_context(paragraph);
  }

  ReadingSet finish() && {
    if (data_.questions.empty()) fail(ErrorCode::bad_file, "it holds no questions");
    return std::move(data_);
  }

 private:
  void add_scene(const Json& scene) {
    Passage passage;
    reading::append_scene(scene, passage);
    if (trim(passage.text).empty()) fail(ErrorCode::bad_file, "the scene is empty");
    for_each_item(scene, "qas", [&](const Json& json) {
      reading::read_scene_answers(json, scene, passage, add_question(json));
    });
    data_.passages.push_back(std::move(passage.text));
    data_.utterances.push_back(std::move(passage.utterances));
  }

  void add_context(const Json& paragraph) {
    const bool dialogue = data_.format == ReadingFormat::quac;
    std::string passage(without_marker(member<std::string>(paragraph, "context")));
    if (trim(passage).empty()) fail(ErrorCode::bad_file, "\"context\" is empty");
    const SpanAnswers answers(passage, dialogue);
    std::size_t turn = 0;
    for_each_item(paragraph, "qas", [&](const Json& json) {
      LabelledQuestion& question = add_question(json);
      if (dialogue) question.turn = turn++;
      answers.read(json, question);
    });
    data_.passages.push_back(std::move(passage));
  }

  /// A question about the passage that is added next.
  LabelledQuestion& add_question(const Json& json) {
    std::string id = reading::id_member(json, "id");
    if (!ids_.insert(id).second) fail(ErrorCode::bad_file, "the id '{}' is used twice", id);
    auto text = member<std::string>(json, "question");
    if (trim(text).empty()) fail(ErrorCode::bad_file, "\"question\" is empty");
    data_.questions.push_back({std::move(id), std::move(text), data_.passages.size(), {}});
    return data_.questions.back();
  }

  ReadingSet data_;
  std::unordered_set<std::string> ids_;
};

}  // namespace

ReadingSet parse_reading_set(std::string_view json, const Limits& limits) {
  const Json file = parse_json(json, limits);
  SetBuilder builder(recognise(file));
  for_each_paragraph(file, [&](const Json& paragraph) { builder.add(paragraph); });
  return std::move(builder).finish();
}

ReadingSet read_reading_set(const std::filesystem::path& path, const ReadOptions& options) {
  const std::string text = read_text(path, options);
  ReadingSet data = with_place([&] { return path.string(); },
                               [&] { return parse_reading_set(text, options.limits); });
  data.name = path.string();
  return data;
}

}  // namespace askwell
