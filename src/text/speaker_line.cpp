#include "text/speaker_line.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include "askwell/text/characters.hpp"
#include "text/wording.hpp"

namespace askwell {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
/// Room for a timestamp, a name and a remark.
constexpr std::size_t kLongestHead = 160;
constexpr std::size_t kMostCharacters = 64;
constexpr std::size_t kMostWords = 4;
constexpr std::size_t kMostIdeographs = 6;
constexpr std::string_view kWideColon = "：";

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// The length of the time, with any date and brackets, that `text` starts with, or 0.
std::size_t timestamp_length(std::string_view text) {
  const bool bracketed = text.starts_with('[') || text.starts_with('(');
  std::size_t end = 0;
  bool has_time = false;
  for (std::size_t i = bracketed ? 1 : 0; i < text.size(); ++i) {
    if (is_digit(text[i])) {
      has_time = has_time || (i > 1 && text[i - 1] == ':' && is_digit(text[i - 2]));
      end = i + 1;
    } else if (std::string_view(" :.,/-+T").find(text[i]) == kNone) {
      break;
    }
  }
  if (!has_time) return 0;
  for (const std::string_view suffix : {" am", " pm", "am", "pm", "\u202Fam", "\u202Fpm", "z"}) {
    const std::size_t after = end + suffix.size();
    if (ascii_lower(text.substr(end, suffix.size())) == suffix &&
        (after == text.size() || std::string_view(" ])").find(text[after]) != kNone)) {
      end = after;
      break;
    }
  }
  if (!bracketed) return end;
  return end < text.size() && (text[end] == ']' || text[end] == ')') ? end + 1 : 0;
}

std::string_view without(std::string_view text, std::string_view leading) {
  return text.substr(std::min(text.find_first_not_of(leading), text.size()));
}

/// Where the colon after the name is. One between digits belongs to a time.
std::size_t find_colon(std::string_view head) {
  std::size_t colon = head.find(':');
  while (colon != kNone && colon > 0 && colon + 1 < head.size() && is_digit(head[colon - 1]) &&
         is_digit(head[colon + 1])) {
    colon = head.find(':', colon + 1);
  }
  return std::min(colon, head.find(kWideColon));
}

/// Splits what comes before the colon into the name, and a remark or a timestamp after it.
void split_speaker(std::string_view head, SpeakerLine& parsed) {
  parsed.speaker = parsed.name = head;
  for (std::size_t i = 1; i < head.size(); ++i) {
    const std::string_view rest = head.substr(i);
    const bool opens = rest.starts_with('(') || rest.starts_with('[') || rest.starts_with("（");
    if ((opens || head[i - 1] == ' ') && timestamp_length(rest) == rest.size()) {
      parsed.timestamped = true;
      parsed.speaker = trim_line(head.substr(0, i));
      parsed.name = parsed.name.substr(0, parsed.speaker.size());
      return;
    }
    if (opens && parsed.name == head &&
        (rest.ends_with(')') || rest.ends_with(']') || rest.ends_with("）"))) {
      parsed.name = trim_line(head.substr(0, i));
    }
  }
}

/// Whether the name has only what names have. It also judges how the name is written.
bool inspect_name(SpeakerLine& parsed) {
  constexpr std::string_view kJoiners = " and & / de del da di du la le van von der al bin of the ";
  constexpr std::u32string_view kMarks = U" .'’-_&,/@#·・\u00A0\u3000\u200C\u200D";
  const std::string_view name = parsed.name;
  std::size_t seen = 0;
  std::size_t words = 0;
  std::size_t lower_case_words = 0;
  std::size_t ideographs = 0;
  bool has_letter = false;
  for (std::size_t i = 0, length = 0; i < name.size(); i += length) {
    char32_t character = 0;
    length = peek_character(name.substr(i), character);
    if (length == 0 || ++seen > kMostCharacters) return false;
    const auto category = properties(character).category;
    const bool letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
    const bool mark_or_digit = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ND;
    const bool emoji = category == UTF8PROC_CATEGORY_SO;
    if (!letter && !mark_or_digit && !emoji && kMarks.find(character) == kNone) return false;
    if (letter && !has_letter) parsed.lower_case = category == UTF8PROC_CATEGORY_LL;
    has_letter = has_letter || letter;
    if (characters::within(characters::kIdeographs, character)) ++ideographs;
    if (character == ' ' || (i > 0 && name[i - 1] != ' ')) continue;
    if (i > 0 && is_listed(kJoiners, name.substr(i, name.find(' ', i) - i))) continue;
    words = i > 1 && name[i - 2] == ',' ? 1 : words + 1;  // A comma starts another name.
    if (words > kMostWords) return false;
    if (category == UTF8PROC_CATEGORY_LL) ++lower_case_words;
  }
  parsed.well_formed =
      (lower_case_words == 0 || name.find(' ') == kNone) && ideographs <= kMostIdeographs;
  return has_letter;
}

}  // namespace

std::string_view trim_line(std::string_view text) {
  for (std::size_t before = kNone; text.size() != before;) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\f", "\v", "\u00A0", "\u202F", "\u3000"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::optional<SpeakerLine> parse_speaker_line(std::string_view line) {
  if (find_colon(line.substr(0, kLongestHead)) == kNone) return std::nullopt;
  SpeakerLine parsed;
  line = without(line, "->* \t");  // Bullets, captions and Markdown's bold.
  const std::size_t stamp = timestamp_length(line.substr(0, kLongestHead));
  parsed.timestamped = stamp != 0;
  line = trim_line(without(trim_line(line.substr(stamp)), "-|* \t"));
  const std::size_t colon = find_colon(line.substr(0, kLongestHead));
  if (colon == kNone) return std::nullopt;
  const std::string_view head = trim_line(line.substr(0, colon));
  split_speaker(head.substr(0, head.find_last_not_of("* \t") + 1), parsed);
  if (!inspect_name(parsed)) return std::nullopt;

  const bool wide = line[colon] != ':';
  std::string_view rest = line.substr(colon + (wide ? kWideColon.size() : 1));
  if (rest.starts_with("** ") || rest == "**") rest.remove_prefix(2);
  if (!wide && !rest.empty() && rest[0] > ' ' && rest[0] <= '~') {
    if (std::string_view("/\\:").find(rest[0]) != kNone) return std::nullopt;  // A URL, or code.
    if (rest[0] < 'A' || rest[0] > 'Z') parsed.well_formed = false;
  }
  parsed.text = trim_line(rest);
  return parsed;
}

}  // namespace askwell
