#pragma once

#include <optional>
#include <string_view>

namespace askwell {

/// A line of the form `Name: text`. The views lie in the line.
struct SpeakerLine {
  std::string_view speaker;  ///< With any remark, as in "Ana (laughing)", but not a timestamp.
  std::string_view name;     ///< Without the remark.
  std::string_view text;     ///< Empty if it starts on the next line.
  bool timestamped = false;
  bool lower_case = false;  ///< Of the name's first letter.
  /// Whether it is written as names and nicknames are, and not as the words of a sentence.
  bool well_formed = false;
};

/// As `trim`, but also of the no-break and wide spaces that web pages and French and Chinese
/// typography put around names. The result lies in `text`, even if it is empty.
std::string_view trim_line(std::string_view text);

/// Looks only at the start of the line, which must be trimmed. It need not be UTF-8.
std::optional<SpeakerLine> parse_speaker_line(std::string_view line);

}  // namespace askwell
