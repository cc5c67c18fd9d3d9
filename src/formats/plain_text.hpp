#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/text/sentence.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell {

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

inline bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A table may start with "[Billing] How..." or "{name}".
inline bool starts_like_json(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const std::string_view rest = trim(text.substr(1));
  return rest.empty() || std::string_view("{[\"]}").contains(rest.front());
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// Also drops the invisible padding that pasted text and joined files carry.
inline std::string_view trim_spaces(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(text);
    for (const std::string_view space : {"\u00A0", "\u200B", "\u3000", "\uFEFF"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

inline std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

/// The parts between any of `separators`, without the empty ones.
inline std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) < text.size();)
    at += parts.emplace_back(text.substr(at, text.find_first_of(separators, at) - at)).size();
  return parts;
}

inline constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

/// Those parts with one space between them.
inline std::string single_spaced(std::string_view text, std::string_view separators = kWhiteSpace) {
  std::string joined;
  for (const std::string_view part : split_at(trim_spaces(text), separators))
    joined.append(joined.empty() ? "" : " ").append(part);
  return joined;
}

inline void append_paragraph(std::string& text, std::string_view paragraph) {
  if (!text.empty() && !paragraph.empty()) text += "\n\n";
  text += paragraph;
}

/// For file names and messages, which are shown whatever bytes they hold.
inline std::string repair_utf8(std::string_view bytes) {
  std::string text;
  for (std::size_t valid = 0; (valid = valid_utf8_prefix(bytes)) < bytes.size();) {
    text.append(bytes.substr(0, valid)).append("\uFFFD");
    bytes.remove_prefix(valid + 1);
  }
  return text.append(bytes);
}

/// The start of `text`, to quote in a message.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  const std::string_view start = text.substr(0, valid_utf8_prefix(text.substr(0, kLongest)));
  return replace_all(start, "\n", " ") + (start.size() < text.size() ? "..." : "");
}

/// Turns offsets into line numbers, in linear time when they are asked for in order.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  std::size_t line_at(std::size_t offset) {
    offset = std::min(offset, text_.size());
    for (; offset_ < offset; ++offset_) line_ += text_[offset_] == '\n' ? 1 : 0;
    for (; offset_ > offset; --offset_) line_ -= text_[offset_ - 1] == '\n' ? 1 : 0;
    return line_;
  }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  std::size_t line_ = 1;
};

}  // namespace askwell
