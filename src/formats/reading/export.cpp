#include "formats/reading/export.hpp"

#include <unordered_set>

#include "askwell/formats/reading_files.hpp"
#include "formats/plain_text.hpp"
#include "formats/reading/places.hpp"

namespace askwell::reading {
namespace {

/// What a file could not hold, or its reader would refuse, is refused before anything is written.
void require_exportable(bool holds, std::string_view fault) {
  if (!holds) fail(ErrorCode::invalid_argument, "{}", fault);
}

template <class Item>
Item entry_of_passage(const std::vector<Item>& items, const ReadingSet& data, std::size_t passage) {
  require_exportable(items.empty() || items.size() == data.passages.size(),
                     "titles, backgrounds and utterances must be empty, or one for each passage");
  return items.empty() ? Item{} : items[passage];
}

ExportedPassage export_passage(const ReadingSet& data, std::size_t index) {
  ExportedPassage passage{data.passages[index],
                          entry_of_passage(data.titles, data, index),
                          entry_of_passage(data.backgrounds, data, index),
                          entry_of_passage(data.utterances, data, index),
                          {}};
  for (const std::string_view text :
       {passage.text, std::string_view(passage.title), std::string_view(passage.background)})
    check_utf8(text);
  require_exportable(!trim(passage.text).empty(), "it is empty");
  std::size_t previous_end = 0;
  for (auto& [speaker, said] : passage.utterances) {
    if (speaker.start == speaker.end && (speaker.start < previous_end || speaker.end > said.start))
      speaker = {said.start, said.start};
    previous_end = said.end;
  }
  require_exportable(lie_in_order(passage.text, passage.utterances),
                     "its utterances must lie in it, in order");
  return passage;
}

/// `places` skips the references that have none, so the two are paired by their text.
std::vector<Reference> pair_references(const LabelledQuestion& question, std::string_view passage) {
  std::vector<Reference> references;
  auto place = question.places.begin();
  for (const std::string& text : question.references) {
    check_utf8(text);
    const std::size_t index = references.size();
    Reference& reference = references.emplace_back(Reference{text, {}, {}});
    if (index < question.utterances.size()) reference.utterance = question.utterances[index];
    if (place == question.places.end() || !lies_in(passage, *place)) continue;
    const std::string_view quoted = text_at(passage, *place);
    if (quoted != text && quoted != shown_speaker(text)) continue;
    reference.text = quoted;
    if (!trim(quoted).empty()) reference.place = *place;
    ++place;
  }
  require_exportable(place == question.places.end(),
                     "each place must hold the text of a reference, in their order");
  return references;
}

void export_question(const ReadingSet& data, std::size_t index,
                     std::vector<ExportedPassage>& passages) {
  const LabelledQuestion& question = data.questions[index];
  for (const std::string* text : {&question.id, &question.text, &question.type, &question.wording})
    check_utf8(*text);
  require_exportable(!trim(question.text).empty(), "it is empty");
  require_exportable(question.passage < passages.size(), "the set has no such passage");
  ExportedPassage& passage = passages[question.passage];
  require_exportable(lies_in(passage.text, question.given), "`given` is not a part of its passage");
  require_exportable(
      question.turn == 0 || (index > 0 && data.questions[index - 1].turn + 1 == question.turn &&
                             data.questions[index - 1].passage == question.passage),
      "it must come just after the turn before it, and have the same passage");
  if (question.turn == 0) passage.dialogues.emplace_back();
  passage.dialogues.back().push_back({&question, pair_references(question, passage.text)});
}

std::vector<ExportedPassage> export_passages(const ReadingSet& data) {
  std::vector<ExportedPassage> passages;
  for (std::size_t i = 0; i < data.passages.size(); ++i) {
    passages.push_back(with_place([&] { return fmt::format("passage {}", i + 1); },
                                  [&] { return export_passage(data, i); }));
  }
  std::unordered_set<std::string_view> ids;
  for (std::size_t i = 0; i < data.questions.size(); ++i) {
    const std::string& id = data.questions[i].id;
    with_place([&] { return fmt::format("the question with id '{}'", excerpt(id)); },
               [&] {
                 require_exportable(!trim_spaces(id).empty() && ids.insert(id).second,
                                    "its id is empty or used twice");
                 export_question(data, i, passages);
               });
  }
  return passages;
}

}  // namespace
}  // namespace askwell::reading

namespace askwell {

std::string write_reading_set(const ReadingSet& data, ExportFormat format) {
  const std::vector<reading::ExportedPassage> passages = reading::export_passages(data);
  if (format == ExportFormat::squad) return reading::write_squad(passages);
  if (format == ExportFormat::quac) return reading::write_quac(passages);
  if (format == ExportFormat::friendsqa) return reading::write_friendsqa(passages);
  return reading::write_csv(passages, data.format);
}

}  // namespace askwell
