#include <utility>

#include "formats/reading/export.hpp"
#include "formats/reading/extras.hpp"
#include "formats/reading/places.hpp"

/// SQuAD and QuAC, which give an answer as a text and its offset.
namespace askwell::reading {
namespace {

Json span_json(const CodePoints& code_points, std::string_view text,
               const std::optional<TextRange>& place) {
  return {{"text", text},
          {"answer_start", place ? Json(code_points.count_before(place->start)) : Json(-1)}};
}

Json span_question(const ExportedQuestion& question, const CodePoints& code_points) {
  Json json{
      {"id", question.labels->id}, {"question", question.labels->text}, {"answers", Json::array()}};
  for (const Reference& reference : question.references)
    json["answers"].push_back(span_json(code_points, reference.text, reference.place));
  return json;
}

/// QuAC's tools need a letter for every act, so one without a label gets a neutral one.
template <class Act>
void write_quac_act(std::optional<Act> act, Act neutral, const Names<Act, kActClasses>& letters,
                    Json& json) {
  json[letters.subject] = letters[act.value_or(neutral)];
  if (!act) json[kExtrasKey]["unlabelled"][letters.subject] = true;
}

Json quac_question(const ExportedQuestion& question, std::string_view passage,
                   const CodePoints& code_points) {
  const LabelledQuestion& labels = *question.labels;
  const Json refusal{{"text", kCannotAnswer},
                     {"answer_start", code_points.count_before(passage.size()) + 1}};
  Json json = span_question(question, code_points);
  if (question.references.empty()) json["answers"].push_back(refusal);
  const std::string_view given = text_at(passage, labels.given);
  json["orig_answer"] = given.empty() ? refusal : span_json(code_points, given, labels.given);
  if (!labels.wording.empty()) json["orig_answer"]["input_text"] = labels.wording;
  write_quac_act(labels.affirmation, Affirmation::neither, kYesNoLetters, json);
  write_quac_act(labels.continuation, Continuation::maybe_follow_up, kFollowUpLetters, json);
  return json;
}

Json quac_paragraph(std::string_view passage, std::string_view id) {
  return {{"id", id},
          {"context", fmt::format("{} {}", passage, kCannotAnswer)},
          {"qas", Json::array()}};
}

Json quac_paragraphs(const ExportedPassage& passage, std::size_t number) {
  const CodePoints code_points(passage.text);
  Json paragraphs = Json::array();
  for (const ExportedDialogue& dialogue : passage.dialogues) {
    // QuAC's scorer finds a dialogue by this part of its first question's id.
    const std::string_view first_id = dialogue.front().labels->id;
    Json paragraph = quac_paragraph(passage.text, first_id.substr(0, first_id.find("_q#")));
    if (!paragraphs.empty()) paragraph[kExtrasKey]["same_passage"] = true;
    for (const ExportedQuestion& question : dialogue)
      paragraph["qas"].push_back(quac_question(question, passage.text, code_points));
    paragraphs.push_back(std::move(paragraph));
  }
  if (paragraphs.empty())
    paragraphs.push_back(quac_paragraph(passage.text, fmt::format("passage_{}", number)));
  return paragraphs;
}

}  // namespace

std::string write_squad(std::span<const ExportedPassage> passages) {
  Json articles = Json::array();
  for (const ExportedPassage& passage : passages) {
    const CodePoints code_points(passage.text);
    Json paragraph{{"context", passage.text}, {"qas", Json::array()}};
    for (const ExportedDialogue& dialogue : passage.dialogues) {
      Json json = span_question(dialogue.front(), code_points);
      json["is_impossible"] = dialogue.front().references.empty();
      write_acts_and_wording(*dialogue.front().labels, json);
      paragraph["qas"].push_back(std::move(json));
    }
    articles.push_back(article_json(passage.title, passage.background, std::move(paragraph)));
  }
  return data_file(std::move(articles), ReadingFormat::squad, "v2.0");
}

std::string write_quac(std::span<const ExportedPassage> passages) {
  Json articles = Json::array();
  for (const ExportedPassage& passage : passages) {
    Json article{
        {"title", passage.title}, {"section_title", ""}, {"background", passage.background}};
    article["paragraphs"] = quac_paragraphs(passage, articles.size() + 1);
    articles.push_back(std::move(article));
  }
  return data_file(std::move(articles), ReadingFormat::quac, "0.2");
}

}  // namespace askwell::reading
