#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "askwell/text/utf8.hpp"

/// Character classes as Hugging Face's BERT tokenizer sees them. Its tables stop at Unicode 8 for
/// categories and Unicode 9 for decomposition, and models were trained on what it produces.
namespace askwell::characters {

struct Range {
  char32_t first;
  char32_t last;
};

inline bool within(std::span<const Range> sorted, char32_t character) {
  if (character < sorted.front().first) return false;
  const auto* range = std::partition_point(sorted.data(), sorted.data() + sorted.size(),
                                           [&](Range each) { return each.last < character; });
  return range != sorted.data() + sorted.size() && range->first <= character;
}

/// Covers the marks, punctuation and format characters of Unicode 9 to 18, and no older ones.
inline constexpr auto kNewerCategories = std::to_array<Range>({
    {0x05C8, 0x05C9},   {0x061D, 0x061D},   {0x07FD, 0x07FD},   {0x0890, 0x08E2},
    {0x09FD, 0x09FE},   {0x0A76, 0x0A76},   {0x0AFA, 0x0AFF},   {0x0B53, 0x0B55},
    {0x0C04, 0x0C3C},   {0x0C77, 0x0C77},   {0x0C84, 0x0C84},   {0x0D00, 0x0D00},
    {0x0D3B, 0x0D3C},   {0x0D81, 0x0D81},   {0x0EBA, 0x0EBA},   {0x0ECE, 0x0ECE},
    {0x180F, 0x1886},   {0x1ABF, 0x1AF0},   {0x1B4E, 0x1B4F},   {0x1B7D, 0x1B7F},
    {0x1DF6, 0x1DFB},   {0x2E43, 0x2E63},   {0xA82C, 0xA82C},   {0xA8C5, 0xA8C5},
    {0xA8FF, 0xA8FF},   {0xA9BD, 0xA9BD},   {0x10D24, 0x10F89}, {0x11070, 0x11074},
    {0x110C2, 0x110CD}, {0x111CF, 0x111CF}, {0x1123E, 0x11241}, {0x1133B, 0x1133B},
    {0x113BB, 0x1145E}, {0x11660, 0x1166C}, {0x116B9, 0x116B9}, {0x1182F, 0x11FFF},
    {0x12FF1, 0x1612F}, {0x16D6D, 0x16F4F}, {0x16FE2, 0x16FE4}, {0x1CF00, 0x1D128},
    {0x1D25B, 0x1D25C}, {0x1E000, 0x1E6F5}, {0x1E944, 0x1E95F},
});

/// Covers the decompositions and combining classes of Unicode 10 to 18, and no older ones.
inline constexpr auto kNewerDecompositions = std::to_array<Range>({
    {0x05C8, 0x05C9},   {0x07FD, 0x07FD},   {0x0897, 0x08D3},   {0x09FE, 0x09FE},
    {0x0C3C, 0x0C3C},   {0x0D3B, 0x0D3C},   {0x0EBA, 0x0EBA},   {0x1715, 0x1715},
    {0x1ABF, 0x1AF0},   {0x1DF6, 0x1DFA},   {0xA82C, 0xA82C},   {0x105C9, 0x105E4},
    {0x10D24, 0x10F85}, {0x11070, 0x11070}, {0x1133B, 0x1133B}, {0x11383, 0x113D0},
    {0x1145E, 0x1145E}, {0x11839, 0x11A99}, {0x11D42, 0x1612F}, {0x16D68, 0x16FF1},
    {0x1D127, 0x1D128}, {0x1D250, 0x1D281}, {0x1E08F, 0x1E6F5},
});

inline constexpr auto kIdeographs = std::to_array<Range>({
    {0x3400, 0x4DBF},
    {0x4E00, 0x9FFF},
    {0xF900, 0xFAFF},
    {0x20000, 0x2A6DF},
    {0x2A700, 0x2B81F},
    {0x2B920, 0x2CEAF},
    {0x2F800, 0x2FA1F},
});

enum class Kind : unsigned char {
  letter,  ///< Anything that is part of a word.
  space,
  punctuation,
  accent,
  control,
};

constexpr Kind ascii_kind(char32_t c) {
  if (c == ' ' || c == '\t' || c == '\n' || c == '\r') return Kind::space;
  if (c < ' ' || c == 0x7F) return Kind::control;
  const bool alphanumeric = (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  return alphanumeric ? Kind::letter : Kind::punctuation;
}

inline Kind kind(char32_t character) {
  if (character < 0x80) return ascii_kind(character);
  switch (character) {  // The replacement character, and those whose category has since changed.
    case 0xFFFD:
      return Kind::control;
    case 0x166D:
    case 0x111C9:
      return Kind::punctuation;
    case 0x1734:
    case 0x1171E:
      return Kind::accent;
    default:
      break;
  }
  const auto category = properties(character).category;
  Kind found = Kind::letter;
  if (category == UTF8PROC_CATEGORY_MN) {
    found = Kind::accent;
  } else if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO) {
    found = Kind::punctuation;
  } else if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) {
    found = Kind::space;
  } else if (category >= UTF8PROC_CATEGORY_CC && category <= UTF8PROC_CATEGORY_CO) {
    found = Kind::control;
  }
  return found == Kind::letter || within(kNewerCategories, character) ? Kind::letter : found;
}

/// Controls that separate words when cleaning has not removed them.
constexpr bool is_spacing_control(char32_t c) { return c == '\v' || c == '\f' || c == 0x85; }

/// Unicode's White_Space.
inline bool is_white_space(char32_t c) {
  if (c < 0xA0) return c == ' ' || (c >= '\t' && c <= '\r') || c == 0x85;
  const auto category = properties(c).category;
  return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
}

inline bool is_mark(char32_t character) {
  if (character < 0x300) return false;
  const auto category = properties(character).category;
  return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

inline int combining_class(char32_t character) {
  const int found = properties(character).combining_class;
  return found != 0 && within(kNewerDecompositions, character) ? 0 : found;
}

/// No canonical decomposition is longer.
using Decomposition = std::array<utf8proc_int32_t, 4>;

inline std::span<const utf8proc_int32_t> decompose(char32_t character, Decomposition& parts) {
  parts[0] = static_cast<utf8proc_int32_t>(character);
  if (within(kIdeographs, character) ? character < 0xF900
                                     : within(kNewerDecompositions, character)) {
    return {parts.data(), 1};
  }
  int boundary = 0;
  const utf8proc_ssize_t count = utf8proc_decompose_char(parts[0], parts.data(), std::ssize(parts),
                                                         UTF8PROC_DECOMPOSE, &boundary);
  return {parts.data(), static_cast<std::size_t>(std::clamp<utf8proc_ssize_t>(count, 1, 4))};
}

/// Joins to `base` whatever composes with it from `position` on, and moves past that.
inline char32_t compose_following(char32_t base, std::string_view text, std::size_t& position) {
  constexpr char32_t kFirstMark = 0x300;
  for (std::size_t next = position; next < text.size(); position = next) {
    const char32_t following = next_character(text, next);
    std::array pair = {static_cast<utf8proc_int32_t>(base),
                       static_cast<utf8proc_int32_t>(following)};
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    if (following < kFirstMark || utf8proc_normalize_utf32(pair.data(), 2, options) != 1) break;
    base = static_cast<char32_t>(pair[0]);
  }
  return base;
}

}  // namespace askwell::characters
