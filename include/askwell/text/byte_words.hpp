#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "askwell/text/characters.hpp"
#include "askwell/text/token.hpp"

/// Words as byte-level BPE sees them: where GPT-2's pattern cuts a text, and where an answer may.
namespace askwell::byte_words {

enum class Class : unsigned char { letter, number, space, other };

/// The reference's pattern knows Unicode 16. These are its letters and numbers since Unicode 15.
inline constexpr auto kNewerLetters = std::to_array<characters::Range>({
    {0x1C89, 0x1C8A},   {0xA7CB, 0xA7CD},   {0xA7DA, 0xA7DC},   {0x105C0, 0x105F3},
    {0x10D4A, 0x10D65}, {0x10D6F, 0x10D85}, {0x10EC2, 0x10EC4}, {0x11380, 0x11389},
    {0x1138B, 0x1138B}, {0x1138E, 0x1138E}, {0x11390, 0x113B5}, {0x113B7, 0x113B7},
    {0x113D1, 0x113D1}, {0x113D3, 0x113D3}, {0x11BC0, 0x11BE0}, {0x13460, 0x143FA},
    {0x16100, 0x1611D}, {0x16D40, 0x16D6C}, {0x18CFF, 0x18CFF}, {0x1E5D0, 0x1E5ED},
    {0x1E5F0, 0x1E5F0}, {0x2EBF0, 0x2EE5D},
});
inline constexpr auto kNewerNumbers = std::to_array<characters::Range>({
    {0x10D40, 0x10D49},
    {0x116D0, 0x116E3},
    {0x11BF0, 0x11BF9},
    {0x16130, 0x16139},
    {0x16D70, 0x16D79},
    {0x1CCF0, 0x1CCF9},
    {0x1E5F1, 0x1E5FA},
});

inline constexpr auto kAsciiClasses = [] {
  std::array<Class, 0x80> classes{};
  for (char32_t c = 0; c < 0x80; ++c) {
    classes[c] = (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? Class::letter
                 : c >= '0' && c <= '9'                 ? Class::number
                 : c == ' ' || (c >= '\t' && c <= '\r') ? Class::space
                                                        : Class::other;
  }
  return classes;
}();

inline Class classify(char32_t character) {
  if (character < 0x80) return kAsciiClasses[character];
  const auto category = properties(character).category;
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) return Class::letter;
  if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) return Class::number;
  if (characters::is_white_space(character)) return Class::space;
  if (category != UTF8PROC_CATEGORY_CN) return Class::other;
  if (characters::within(kNewerLetters, character)) return Class::letter;
  return characters::within(kNewerNumbers, character) ? Class::number : Class::other;
}

/// Classifies the character at `position` and moves past it.
inline Class next_class(std::string_view text, std::size_t& position) {
  const auto byte = static_cast<unsigned char>(text[position]);
  if (byte >= 0x80) return classify(next_character(text, position));
  ++position;
  return kAsciiClasses[byte];
}

/// Where this pattern's match at `begin` ends:
/// 's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
inline std::size_t word_end(std::string_view text, std::size_t begin) {
  if (text[begin] == '\'') {
    for (const std::string_view ending : {"s", "t", "re", "ve", "m", "ll", "d"}) {
      if (text.substr(begin + 1).starts_with(ending)) return begin + 1 + ending.size();
    }
  }
  std::size_t last = text[begin] == ' ' && begin + 1 < text.size() ? begin + 1 : begin;
  std::size_t end = last;
  const Class run = next_class(text, end);
  for (std::size_t next = end; end < text.size() && next_class(text, next) == run; end = next)
    last = end;
  // The last of several spaces is left for the word after it.
  return run == Class::space && end < text.size() && last > begin ? last : end;
}

/// Whether byte `at` of valid UTF-8 is within a character, or a run of letters, digits and marks.
/// An ideograph is a word by itself.
inline bool inside_word(std::string_view text, std::size_t at) {
  if (at == 0) return false;
  if (inside_character(text, at)) return true;
  const auto joins = [](char32_t c) {
    return classify(c) <= Class::number && !characters::within(characters::kIdeographs, c);
  };
  std::size_t end = at;
  const char32_t own = next_character(text, end);
  char32_t before = previous_character(text, at);
  if (characters::is_mark(own)) return classify(before) != Class::space;
  if (!joins(own)) return false;
  while (at > 0 && characters::is_mark(before)) before = previous_character(text, at);
  return joins(before);
}

/// Takes a token from the exact bytes that it spells to whole characters without spaces around.
inline void fit_to_characters(std::string_view text, Token& token) {
  token.continues_word = text[token.begin] != ' ' && inside_word(text, token.begin);
  while (token.begin < token.end && text[token.begin] == ' ') ++token.begin;
  while (token.begin < token.end && text[token.end - 1] == ' ') --token.end;
  while (inside_character(text, token.begin)) --token.begin;
  while (inside_character(text, token.end)) ++token.end;
}

}  // namespace askwell::byte_words
