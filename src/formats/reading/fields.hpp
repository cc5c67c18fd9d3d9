#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "askwell/eval/predictions.hpp"
#include "askwell/reader/acts.hpp"
#include "askwell/text/utf8.hpp"
#include "support/json.hpp"

/// What data files and predictions files have in common.
namespace askwell::reading {

inline constexpr Names<Affirmation, kActClasses> kYesNoLetters{"yesno", {"y", "n", "x"}};
inline constexpr Names<Continuation, kActClasses> kFollowUpLetters{"followup", {"y", "m", "n"}};

/// Calls `visit` on each item of an array member, naming the item in any error.
template <class Visit>
void for_each_item(const Json& object, std::string_view key, const Visit& visit) {
  const Json& items = array_member(object, key);
  for (std::size_t i = 0; i < items.size(); ++i) {
    with_place([&] { return fmt::format("{}[{}]", key, i); }, [&] { visit(items[i]); });
  }
}

/// QuAC's passages end in a marker, so that "no answer" can be a span.
inline std::string_view without_marker(std::string_view context) {
  const std::size_t end = context.find_last_not_of(" \t\r\n") + 1;
  if (!context.substr(0, end).ends_with(kCannotAnswer)) return context;
  context = context.substr(0, end - kCannotAnswer.size());
  return context.substr(0, context.size() - (context.ends_with(' ') ? 1 : 0));
}

/// QuAC has its titles beside the passage or above it, depending on who saved the file.
inline std::string nearest_text(const Json& paragraph, const Json& article, std::string_view key) {
  const Json* text = find_member(paragraph, key);
  if (text == nullptr) text = find_member(article, key);
  return text != nullptr && text->is_string() ? text->get<std::string>() : "";
}

/// An id is a string or a number.
inline std::string id_member(const Json& object, std::string_view key) {
  const Json* id = find_member(object, key);
  return id != nullptr && id->is_number() ? id->dump() : member<std::string>(object, key);
}

/// An offset only says where to look for an answer's text, so one that is unusable counts as 0.
inline std::size_t offset_hint(const Json* offset) {
  constexpr double kLargest = 1e15;
  if (offset == nullptr || !offset->is_number()) return 0;
  return static_cast<std::size_t>(std::clamp(offset->get<double>(), 0.0, kLargest));
}

/// The act under the key that `letters` is named for, if there is one.
template <class Act>
std::optional<Act> act_member(const Json& object, const Names<Act, kActClasses>& letters) {
  const auto letter = optional_member<std::string>(object, letters.subject);
  if (!letter || letter->empty()) return std::nullopt;
  for (std::size_t i = 0; i < kActClasses; ++i) {
    if (letters.names[i] == *letter) return static_cast<Act>(i);
  }
  fail(ErrorCode::bad_file, "\"{}\" must be {}, {} or {}, not '{}'", letters.subject,
       letters.names[0], letters.names[1], letters.names[2], *letter);
}

}  // namespace askwell::reading
