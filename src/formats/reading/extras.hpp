#pragma once

#include <optional>
#include <string>
#include <utility>

#include "askwell/eval/reading_set.hpp"
#include "formats/reading/fields.hpp"

/// What a JSON format has no key for goes into an object of askwell's own, which others ignore.
namespace askwell::reading {

inline constexpr const char* kExtrasKey = "askwell";

/// Null if `object` has none.
inline const Json& extras_of(const Json& object) {
  static const Json none;
  const Json* extras = find_member(object, kExtrasKey);
  return extras != nullptr ? *extras : none;
}

template <class T>
std::optional<T> extra(const Json& object, std::string_view key) {
  return optional_member<T>(extras_of(object), key);
}

/// An article of SQuAD or FriendsQA. Its background is where QuAC has it.
inline Json article_json(std::string_view title, std::string_view background, Json paragraph) {
  Json article{{"title", title}};
  if (!background.empty()) article["background"] = background;
  article["paragraphs"].push_back(std::move(paragraph));
  return article;
}

/// A file names its format, since a SQuAD passage can end as QuAC's do.
inline std::string data_file(Json articles, ReadingFormat format, std::string_view version) {
  Json file{{"version", version}, {kExtrasKey, {{"format", kReadingFormatNames[format]}}}};
  file["data"] = std::move(articles);
  return file.dump() + '\n';
}

inline std::optional<ReadingFormat> declared_format(const Json& file) {
  const auto name = extra<std::string>(file, "format");
  return name ? std::optional(kReadingFormatNames.parse(*name)) : std::nullopt;
}

/// For SQuAD and FriendsQA. QuAC has keys for these.
inline void write_acts_and_wording(const LabelledQuestion& question, Json& json) {
  if (question.affirmation) json[kExtrasKey]["yesno"] = kYesNoLetters[*question.affirmation];
  if (question.continuation)
    json[kExtrasKey]["followup"] = kFollowUpLetters[*question.continuation];
  if (!question.wording.empty()) json[kExtrasKey]["wording"] = question.wording;
}

inline void read_acts_and_wording(const Json& json, LabelledQuestion& question) {
  question.affirmation = act_member(extras_of(json), kYesNoLetters);
  question.continuation = act_member(extras_of(json), kFollowUpLetters);
  question.wording = extra<std::string>(json, "wording").value_or("");
}

}  // namespace askwell::reading
