#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "askwell/text/words.hpp"

namespace askwell::assistant {

/// Whether an English question leans on what came before: it opens as a continuation does, or is
/// short and has a pronoun, which in a long question usually points into the question itself.
inline bool refers_back(std::string_view question) {
  constexpr std::size_t kShort = 10;
  constexpr auto kOpenings =
      std::to_array<std::string_view>({"and ", "also ", "but ", "or ", "so ", "then ", "ok ",
                                       "okay ", "what about ", "how about ", "what if "});
  constexpr auto kPronouns = std::to_array<std::string_view>(
      {" it ", " its ", " they ", " them ", " their ", " that ", " this ", " these ", " those ",
       " he ", " him ", " his ", " she ", " her ", " else ", " other ", " one "});
  std::string words = " ";
  std::size_t count = 0;
  WordSplitter(Normalization(), Accents::as_written, [&](const Word& word) {
    if (characters::ascii_kind(word.text.front() & 0x7F) == characters::Kind::punctuation &&
        word.text.size() == 1)
      return;
    if (++count <= kShort) words.append(ascii_lower(word.text)).append(" ");
  }).split(question);
  const auto opens = [&](std::string_view opening) { return words.find(opening) == 1; };
  const auto has = [&](std::string_view pronoun) { return words.contains(pronoun); };
  const bool bare = count <= 2 && (opens("wh") || opens("how ") || opens("really "));
  return bare || std::ranges::any_of(kOpenings, opens) ||
         (count <= kShort && std::ranges::any_of(kPronouns, has));
}

}  // namespace askwell::assistant
