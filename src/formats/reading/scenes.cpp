#include "formats/reading/scenes.hpp"

#include <algorithm>
#include <utility>

#include "askwell/text/question_type.hpp"
#include "formats/reading/extras.hpp"
#include "formats/reading/fields.hpp"
#include "formats/reading/places.hpp"

namespace askwell::reading {
namespace {

/// The published files have a colon in the key.
std::string_view utterances_key(const Json& scene) {
  return find_member(scene, "utterances:") != nullptr ? "utterances:" : "utterances";
}

/// An answer names its utterance by "uid", which is its position in all but an excerpt.
std::size_t utterance_of(const Json& answer, const Json& scene) {
  const auto id = member<std::size_t>(answer, "utterance_id");
  const Json& utterances = array_member(scene, utterances_key(scene));
  const auto has_id = [&](std::size_t i) {
    return optional_member<std::size_t>(utterances[i], "uid").value_or(i) == id;
  };
  if (id < utterances.size() && has_id(id)) return id;
  for (std::size_t i = 0; i < utterances.size(); ++i) {
    if (has_id(i)) return i;
  }
  fail(ErrorCode::bad_file, "\"utterance_id\" is {}, but the scene has no such utterance", id);
}

/// The byte at which a word of `range` starts, counting from 0.
std::size_t byte_of_word(std::string_view passage, TextRange range, std::size_t word) {
  const std::string_view text = passage.substr(0, range.end);
  std::size_t byte = text.find_first_not_of(' ', range.start);
  for (; word > 0 && byte < text.size(); --word)
    byte = text.find_first_not_of(' ', text.find(' ', byte));
  return std::min(byte, text.size());
}

/// The published ids end in the type, as in "s01_e01_c01_Who_Paraphrased". Failing that, the first
/// question word decides.
std::string type_of(const LabelledQuestion& question) {
  return std::string(kQuestionTypeNames[question_type(question.id + ' ' + question.text)]);
}

/// Adds every scene under `json`, in order.
void append_scenes(const Json& json, Passage& passage) {
  const auto append = [&](const Json& item) { append_scenes(item, passage); };
  if (json.is_array()) std::for_each(json.begin(), json.end(), append);
  if (is_scene(json)) return append_scene(json, passage);
  for (const std::string_view key : {"data", "paragraphs"}) {
    const Json* items = find_member(json, key);
    if (items != nullptr && items->is_array()) for_each_item(json, key, append);
  }
}

}  // namespace

std::string speakers_of(const Json& utterance) {
  if (find_member(utterance, "speakers") == nullptr)
    return optional_member<std::string>(utterance, "speaker").value_or("");
  std::string names;
  for_each_item(utterance, "speakers", [&](const Json& speaker) {
    if (!speaker.is_string()) fail(ErrorCode::bad_file, "a speaker must be a string");
    const auto& name = speaker.get_ref<const std::string&>();
    if (name == kNoSpeaker || trim(name).empty()) return;
    names.append(names.empty() ? "" : kBetweenSpeakers).append(shown_speaker(name));
  });
  return names;
}

bool looks_like_scenes(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text = trim(text);
  if (text.starts_with('[')) text = trim(text.substr(1));
  const auto has = [&](std::string_view key) { return text.contains(key); };
  return text.starts_with('{') &&
         (has("\"utterances:\"") || (has("\"utterances\"") && has("\"utterance\"")));
}

bool is_scene(const Json& json) { return find_member(json, utterances_key(json)) != nullptr; }

void append_scene(const Json& scene, Passage& passage) {
  const auto append = [&](std::string_view part) {
    passage.text += part;
    return TextRange{passage.text.size() - part.size(), passage.text.size()};
  };
  const auto append_extra = [&](const Json& json, std::string_view key, std::string_view usual) {
    const auto text = extra<std::string>(json, key);
    return append(text ? *text : usual);
  };
  for_each_item(scene, utterances_key(scene), [&](const Json& utterance) {
    append_extra(utterance, "before", usual_line_start(passage.utterances.size()));
    const TextRange speaker = append_extra(utterance, "speaker", speakers_of(utterance));
    append_extra(utterance, "between", usual_speaker_mark(speaker));
    passage.utterances.push_back({speaker, append(member<std::string>(utterance, "utterance"))});
  });
  append_extra(scene, "after", "");
}

void read_scene_answers(const Json& json, const Json& scene, const Passage& passage,
                        const CodePoints& code_points, LabelledQuestion& question) {
  const auto place_near = [&](std::string_view text, std::size_t start) {
    return nearest_place(passage.text, {0, passage.text.size()}, text, code_points.byte_of(start));
  };
  question.type = extra<std::string>(json, "type").value_or(type_of(question));
  for_each_item(json, "answers", [&](const Json& answer) {
    const std::string& text =
        question.references.emplace_back(member<std::string>(answer, "answer_text"));
    const Utterance& utterance =
        passage.utterances[question.utterances.emplace_back(utterance_of(answer, scene))];
    const Json* word = find_member(answer, "inner_start");
    const bool is_speaker = optional_member<bool>(answer, "is_speaker")
                                .value_or(word != nullptr && word->is_number() && *word == -1);
    std::optional<TextRange> place;
    if (const auto exact = extra<std::size_t>(answer, "start")) {
      place = place_near(text, *exact);
    } else if (is_speaker) {
      place = nearest_place(passage.text, utterance.speaker, shown_speaker(text), 0);
    } else {
      const std::size_t start = byte_of_word(passage.text, utterance.text, offset_hint(word));
      place = nearest_place(passage.text, utterance.text, text, start);
    }
    if (place) question.places.push_back(*place);
  });
  question.given = first_place(question);
  if (const auto given = extra<std::string>(json, "given")) {
    const std::size_t start = extra<std::size_t>(json, "given_start").value_or(0);
    question.given = place_near(*given, start).value_or(TextRange{});
  }
}

}  // namespace askwell::reading

namespace askwell {

Passage parse_conversation_passage(std::string text, const Limits& limits) {
  if (!reading::looks_like_scenes(text)) return {std::move(text)};
  const std::string_view whole = trim(text);
  const std::size_t first_end = whole.find('\n');
  // A chat log in JSON Lines is not one scene.
  if (first_end != std::string_view::npos && Json::accept(whole.substr(0, first_end)))
    return {std::move(text)};
  Passage passage;
  reading::append_scenes(parse_json(text, limits), passage);
  if (passage.utterances.empty()) return {std::move(text)};
  return passage;
}

Passage read_conversation_passage(const std::filesystem::path& path, const ReadOptions& options) {
  std::string text = read_passage(path, options);
  return with_place([&] { return path.string(); },
                    [&] { return parse_conversation_passage(std::move(text), options.limits); });
}

}  // namespace askwell
