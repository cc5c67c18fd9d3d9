#include <algorithm>
#include <utility>

#include "formats/reading/export.hpp"
#include "formats/reading/extras.hpp"
#include "formats/reading/places.hpp"
#include "formats/reading/scenes.hpp"

namespace askwell::reading {
namespace {

Json speakers_json(std::string_view names) {
  if (names.empty()) return Json::array({kNoSpeaker});
  Json speakers = Json::array();
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(kBetweenSpeakers));
    speakers.push_back(name == shown_speaker(kAllSpeakers) ? kAllSpeakers : name);
    names.remove_prefix(std::min(name.size() + kBetweenSpeakers.size(), names.size()));
  }
  return speakers;
}

class SceneWriter {
 public:
  explicit SceneWriter(const ExportedPassage& passage)
      : passage_(passage), code_points_(passage.text), utterances_(passage.utterances) {
    if (utterances_.empty()) utterances_.push_back({{}, {0, passage.text.size()}});
    for (const auto& [speaker, said] : utterances_) {
      std::vector<std::size_t>& starts = word_starts_.emplace_back();
      for (std::size_t byte = said.start; byte < said.end; ++byte) {
        if (passage.text[byte] != ' ' && (byte == said.start || passage.text[byte - 1] == ' '))
          starts.push_back(byte);
      }
    }
  }

  [[nodiscard]] Json scene() const {
    Json json{{"qas", Json::array()}};
    for (std::size_t i = 0; i < utterances_.size(); ++i)
      json["utterances:"].push_back(utterance_json(i));
    const std::string_view after = passage_.text.substr(utterances_.back().text.end);
    if (!after.empty()) json[kExtrasKey]["after"] = after;
    for (const ExportedDialogue& dialogue : passage_.dialogues) {
      for (const ExportedQuestion& question : dialogue)
        json["qas"].push_back(question_json(question));
    }
    return json;
  }

 private:
  [[nodiscard]] Json utterance_json(std::size_t index) const {
    const auto [speaker, said] = utterances_[index];
    const std::string_view names = text_at(passage_.text, speaker);
    Json json{{"uid", index},
              {"speakers", speakers_json(names)},
              {"utterance", text_at(passage_.text, said)}};
    const auto keep = [&](const char* key, TextRange range, std::string_view usual) {
      const std::string_view text = text_at(passage_.text, range);
      if (text != usual) json[kExtrasKey][key] = text;
    };
    const std::size_t previous_end = index == 0 ? 0 : utterances_[index - 1].text.end;
    keep("before", {previous_end, speaker.start}, usual_line_start(index));
    keep("speaker", speaker, speakers_of(json));
    keep("between", {speaker.end, said.start}, usual_speaker_mark(speaker));
    return json;
  }

  [[nodiscard]] Json question_json(const ExportedQuestion& question) const {
    const LabelledQuestion& labels = *question.labels;
    Json json{{"id", labels.id}, {"question", labels.text}, {"answers", Json::array()}};
    for (const Reference& reference : question.references)
      json["answers"].push_back(answer_json(reference));
    write_acts_and_wording(labels, json);
    if (labels.turn > 0) json[kExtrasKey]["follows_on"] = true;
    if (!labels.type.empty()) json[kExtrasKey]["type"] = labels.type;
    if (labels.given != first_place(labels)) {
      json[kExtrasKey]["given"] = text_at(passage_.text, labels.given);
      json[kExtrasKey]["given_start"] = code_points_.count_before(labels.given.start);
    }
    return json;
  }

  /// The word indexes cover the answer as far as its first utterance goes.
  [[nodiscard]] Json answer_json(const Reference& reference) const {
    const TextRange place = reference.place.value_or(TextRange{});
    const std::size_t index =
        reference.place ? utterance_at(utterances_, place.start)
                        : std::min(reference.utterance.value_or(0), utterances_.size() - 1);
    const TextRange speaker = utterances_[index].speaker;
    const bool is_speaker =
        reference.place && place.start >= speaker.start && place.end <= speaker.end;
    const auto word_before = [&](std::size_t byte) {
      const std::vector<std::size_t>& starts = word_starts_[index];
      const auto earlier = std::lower_bound(starts.begin(), starts.end(), byte) - starts.begin();
      return is_speaker ? -1 : std::max<std::ptrdiff_t>(earlier - 1, 0);
    };
    const std::size_t padding = reference.place ? reference.text.find_first_not_of(' ') : 0;
    Json json{{"answer_text", reference.text},
              {"utterance_id", index},
              {"inner_start", word_before(place.start + padding + 1)},
              {"inner_end", word_before(place.end)},
              {"is_speaker", is_speaker}};
    if (reference.place) json[kExtrasKey]["start"] = code_points_.count_before(place.start);
    return json;
  }

  const ExportedPassage& passage_;
  CodePoints code_points_;
  std::vector<Utterance> utterances_;
  std::vector<std::vector<std::size_t>> word_starts_;
};

}  // namespace

std::string write_friendsqa(std::span<const ExportedPassage> passages) {
  Json articles = Json::array();
  for (const ExportedPassage& passage : passages)
    articles.push_back(
        article_json(passage.title, passage.background, SceneWriter(passage).scene()));
  return data_file(std::move(articles), ReadingFormat::friendsqa, "2.0");
}

}  // namespace askwell::reading
