#pragma once

#include <cstddef>
#include <string_view>

#include "askwell/support/limits.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell {

/// `name` is what an error calls it.
inline void check_question(std::string_view question, const Limits& limits,
                           std::string_view name = "question") {
  with_place([&] { return name; },
             [&] {
               check_size("it", question.size(), limits.max_question_bytes, "max_question_bytes");
               check_utf8(question);
               if (trim(question).empty()) fail(ErrorCode::invalid_argument, "it is empty");
             });
}

inline bool has_question_mark(std::string_view text) {
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  return has("?") || has("\uFF1F") || has("\u061F");
}

/// The text around a quotation, out to the ends of its sentence.
struct Surroundings {
  std::string_view before;
  std::string_view after;
};

/// Whether a sentence ends just before byte `at`. A single line break is taken for wrapping.
inline bool sentence_ends_at(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  const std::string_view after = text.substr(at);
  if (after.starts_with("\n\n") || after.starts_with("\n\r\n")) return true;
  for (const std::string_view stop : {"。", "！", "？"}) {
    if (before.ends_with(stop)) return true;
  }
  const bool stop = before.ends_with('.') || before.ends_with('!') || before.ends_with('?');
  return stop && trim(after.substr(0, 1)).empty();
}

/// Looks at most `reach` bytes to each side of [start, end).
inline Surroundings surroundings(std::string_view text, std::size_t start, std::size_t end,
                                 std::size_t reach = 300) {
  std::size_t first = start;
  while (first > 0 && !sentence_ends_at(text, first) &&
         (start - first < reach || inside_character(text, first)))
    --first;
  while (first < start && trim(text.substr(first, 1)).empty()) ++first;
  std::size_t last = end;
  while (last < text.size() && !sentence_ends_at(text, last) &&
         (last - end < reach || inside_character(text, last)))
    ++last;
  while (last > end && trim(text.substr(last - 1, 1)).empty()) --last;
  return {text.substr(first, start - first), text.substr(end, last - end)};
}

}  // namespace askwell
