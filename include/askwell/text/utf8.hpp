#pragma once

#include <utf8proc.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "askwell/support/error.hpp"

namespace askwell {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// The length of the character that `text` starts with, or 0 if it is not UTF-8.
inline std::size_t peek_character(std::string_view text, char32_t& character) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_int32_t code = *bytes;
  const utf8proc_ssize_t length =
      code < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text), &code);
  character = static_cast<char32_t>(code);
  return length > 0 ? static_cast<std::size_t>(length) : 0;
}

/// Reads the character at `position` and moves past it.
inline char32_t next_character(std::string_view text, std::size_t& position) {
  char32_t character = 0;
  const std::size_t length = peek_character(text.substr(position), character);
  if (length == 0) fail(ErrorCode::invalid_text, "invalid UTF-8 at byte {}", position);
  position += length;
  return character;
}

/// Whether byte `at` is a later byte of a character.
inline bool inside_character(std::string_view text, std::size_t at) {
  return at < text.size() && (text[at] & 0xC0) == 0x80;
}

/// Reads the character before `position`, which is not 0, and moves to its start.
inline char32_t previous_character(std::string_view text, std::size_t& position) {
  do {
    --position;
  } while (position > 0 && inside_character(text, position));
  std::size_t end = position;
  return next_character(text, end);
}

/// How many bytes at the start of `text` are valid UTF-8.
inline std::size_t valid_utf8_prefix(std::string_view text) {
  std::size_t position = 0;
  char32_t character = 0;
  for (std::size_t length = 1; length != 0 && position < text.size(); position += length) {
    length = peek_character(text.substr(position), character);
  }
  return position;
}

inline void check_utf8(std::string_view text) {
  if (std::size_t position = valid_utf8_prefix(text); position < text.size())
    next_character(text, position);
}

inline void append_character(std::string& text, char32_t character) {
  utf8proc_uint8_t bytes[4];
  const utf8proc_ssize_t length =
      utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes);
  text.append(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(length));
}

inline const utf8proc_property_t& properties(char32_t character) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
}

inline char32_t lower(char32_t character) {
  return static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(character)));
}

constexpr char ascii_lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

inline std::string ascii_lower(std::string_view text) {
  std::string folded(text);
  for (char& byte : folded) byte = ascii_lower(byte);
  return folded;
}

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

}  // namespace askwell
