#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "askwell/eval/reading_set.hpp"
#include "askwell/text/transcript.hpp"
#include "askwell/text/utf8.hpp"

/// Between the offsets of data files and ranges of bytes.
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

  /// The other way, in logarithmic time. The text is not empty.
  [[nodiscard]] std::size_t count_before(std::size_t byte) const {
    const auto mark = std::upper_bound(marks_.begin(), marks_.end(), byte) - 1;
    std::size_t count = static_cast<std::size_t>(mark - marks_.begin()) * kStride;
    for (std::size_t at = *mark; at < byte; ++at) count += inside_character(text_, at) ? 0 : 1;
    return count;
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

inline std::string_view text_at(std::string_view passage, TextRange range) {
  return passage.substr(range.start, range.end - range.start);
}

/// Whether `range` is whole characters of `passage`.
inline bool lies_in(std::string_view passage, TextRange range) {
  return range.start <= range.end && range.end <= passage.size() &&
         !inside_character(passage, range.start) && !inside_character(passage, range.end);
}

inline bool lie_in_order(std::string_view passage, std::span<const Utterance> utterances) {
  std::size_t end = 0;
  for (const auto& [speaker, said] : utterances) {
    for (const TextRange range : {speaker, said}) {
      if (range.start < end || !lies_in(passage, range)) return false;
      end = range.end;
    }
  }
  return true;
}

/// The first utterance that ends after `byte`, or else the last.
inline std::size_t utterance_at(std::span<const Utterance> utterances, std::size_t byte) {
  const auto found = std::partition_point(utterances.begin(), utterances.end() - 1,
                                          [&](const Utterance& u) { return u.text.end <= byte; });
  return static_cast<std::size_t>(found - utterances.begin());
}

/// What the asker was told, unless a file says otherwise.
inline TextRange first_place(const LabelledQuestion& question) {
  return question.places.empty() ? TextRange{} : question.places.front();
}

/// FriendsQA's name for everyone at once, and how a passage shows a name.
inline constexpr std::string_view kAllSpeakers = "#ALL#";
inline std::string_view shown_speaker(std::string_view name) {
  return name == kAllSpeakers ? "All" : name;
}

/// The occurrence of `text` in the part `within` of `passage` that starts nearest to `byte`.
inline std::optional<TextRange> nearest_place(std::string_view passage, TextRange within,
                                              std::string_view text, std::size_t byte) {
  if (trim(text).empty()) return std::nullopt;
  const std::string_view part = text_at(passage, within);
  const std::size_t from = std::clamp(byte, within.start, within.end) - within.start;
  std::size_t found = part.find(text, from);
  if (const std::size_t before = part.rfind(text, from); before != std::string_view::npos) {
    if (found == std::string_view::npos || from - before <= found - from) found = before;
  }
  if (found == std::string_view::npos) return std::nullopt;
  return TextRange{within.start + found, within.start + found + text.size()};
}

}  // namespace askwell::reading
