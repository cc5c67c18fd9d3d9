#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "askwell/text/transcript.hpp"
#include "askwell/text/utf8.hpp"

/// From the offsets of data files to ranges of bytes.
namespace askwell::reading {

/// Finds the byte at which a code point starts, in constant time.
class CodePoints {
 public:
  explicit CodePoints(std::string_view text) : text_(text) {
    for (std::size_t byte = 0; byte < text.size(); byte = advance(byte, kStride))
      marks_.push_back(byte);
  }

  /// The text's size if it has too few.
  [[nodiscard]] std::size_t byte_of(std::size_t code_point) const {
    const std::size_t mark = code_point / kStride;
    return mark < marks_.size() ? advance(marks_[mark], code_point % kStride) : text_.size();
  }

 private:
  static constexpr std::size_t kStride = 64;

  [[nodiscard]] std::size_t advance(std::size_t byte, std::size_t count) const {
    for (; count > 0 && byte < text_.size(); --count) next_character(text_, byte);
    return byte;
  }

  std::string_view text_;
  std::vector<std::size_t> marks_;
};

/// The occurrence of `text` in the part `within` of `passage` that starts nearest to `byte`.
inline std::optional<TextRange> nearest_place(std::string_view passage, TextRange within,
                                              std::string_view text, std::size_t byte) {
  if (trim(text).empty()) return std::nullopt;
  const std::string_view part = passage.substr(within.start, within.end - within.start);
  const std::size_t from = std::clamp(byte, within.start, within.end) - within.start;
  std::size_t found = part.find(text, from);
  if (const std::size_t before = part.rfind(text, from); before != std::string_view::npos) {
    if (found == std::string_view::npos || from - before <= found - from) found = before;
  }
  if (found == std::string_view::npos) return std::nullopt;
  return TextRange{within.start + found, within.start + found + text.size()};
}

}  // namespace askwell::reading
