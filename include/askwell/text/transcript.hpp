#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "askwell/support/names.hpp"

namespace askwell {

/// Bytes [start, end) of a text.
struct TextRange {
  std::size_t start = 0;
  std::size_t end = 0;

  bool operator==(const TextRange&) const = default;
};

/// Who spoke, and what they said. `speaker` is empty for a stage direction or a heading.
struct Utterance {
  TextRange speaker;
  TextRange text;

  bool operator==(const Utterance&) const = default;
};

enum class PassageFormat { automatic, text, transcript };
inline constexpr Names<PassageFormat, 3> kPassageFormatNames{"passage format",
                                                             {"auto", "text", "transcript"}};

/// The utterances of `Name: text` lines, in order. Empty if `text` is not to be read as such.
/// Together they cover all but spaces, timestamps and the marks around each name.
std::vector<Utterance> find_utterances(std::string_view text,
                                       PassageFormat format = PassageFormat::automatic);

}  // namespace askwell
