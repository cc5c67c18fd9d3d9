#include "askwell/text/transcript.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "askwell/text/lines.hpp"
#include "askwell/text/utf8.hpp"
#include "text/speaker_line.hpp"
#include "text/wording.hpp"

namespace askwell {
namespace {

bool is_stage_direction(std::string_view line, std::string_view previous) {
  // One that wraps has no closing bracket yet, and nor has a remark in mid-sentence.
  if (line.starts_with('(') && line.find(')') == std::string_view::npos)
    return previous.empty() || ends_sentence(previous);
  return line.starts_with('[') || (line.starts_with('(') && line.ends_with(')')) ||
         (line.starts_with('*') && line.ends_with('*')) ||
         (line.starts_with("（") && line.ends_with("）"));
}

/// Calls `visit` on each line, trimmed. A lone CR ends a line too.
template <class Visit>
void for_each_trimmed_line(std::string_view text, const Visit& visit) {
  for_each_line(text, [&](std::string_view lines, std::size_t /*number*/) {
    for (std::size_t start = 0, end = 0; start <= lines.size(); start = end + 1) {
      end = std::min(lines.find('\r', start), lines.size());
      std::string_view line = lines.substr(start, end - start);
      if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
      visit(trim_line(line));
    }
  });
}

/// Divides a text into utterances, and gathers the evidence on whether it is a transcript.
class Splitter {
 public:
  Splitter(std::string_view text, bool forced) : text_(text), forced_(forced) {
    for_each_trimmed_line(text, [&](std::string_view line) {
      if (const auto parsed = parse_speaker_line(line)) {
        ++uses_[parsed->name];
        ++candidates_;
      }
    });
  }

  std::vector<Utterance> split() && {
    if (!forced_ && candidates_ < 2) return {};
    for_each_trimmed_line(text_, [&](std::string_view line) {
      if (!line.empty()) add(line);
      previous_ = line;
    });
    if (!forced_ && !is_transcript()) return {};
    return std::move(utterances_);
  }

 private:
  [[nodiscard]] TextRange range(std::string_view part) const {
    const auto start = static_cast<std::size_t>(part.data() - text_.data());
    return {start, start + part.size()};
  }

  /// "A" is a speaker beside "B", and a label beside "Q".
  [[nodiscard]] bool is_label(std::string_view name) const {
    const std::string word = ascii_lower(name.substr(0, name.find_last_not_of(" 0123456789") + 1));
    if (word != "a" && word != "r") return is_field_name(word);
    return uses_.contains("Q") || uses_.contains("q") || word.size() != name.size();
  }

  /// Whether the line opens a turn, and is not a wrapped one that happens to have a colon.
  [[nodiscard]] bool opens_turn(const SpeakerLine& line) const {
    constexpr std::size_t kShortestWrapped = 40;
    if (line.timestamped || uses_.at(line.name) > 1) return true;
    const bool wraps = previous_.size() >= kShortestWrapped && !ends_sentence(previous_);
    if (wraps && line.lower_case && capitalised_) return false;
    return line.well_formed || (forced_ && std::count(line.name.begin(), line.name.end(), ' ') < 2);
  }

  void add(std::string_view line) {
    ++lines_;
    const std::optional<SpeakerLine> parsed = parse_speaker_line(line);
    const bool label = parsed && !forced_ && is_label(parsed->name);
    if (parsed && !label && opens_turn(*parsed)) return add_turn(*parsed);
    const bool field = parsed && !parsed->lower_case;
    if (label || field) ++fields_;

    TextRange* open = utterances_.empty() ? nullptr : &utterances_.back().text;
    if (open != nullptr && open->start == open->end) {
      *open = range(line);
      return;
    }
    const bool direction = is_stage_direction(line, previous_);
    if (open != nullptr && !previous_.empty() && !direction && !closed_ && !(label && field)) {
      open->end = range(line).end;
    } else {
      utterances_.push_back({range(line.substr(0, 0)), range(line)});
      if (!direction && !label) ++paragraphs_;
      in_direction_ = direction;
    }
    closed_ = in_direction_ && ends_with_any(line, {"]", ")", "*", "）"});
  }

  void add_turn(const SpeakerLine& line) {
    utterances_.push_back({range(line.speaker), range(line.text)});
    capitalised_ = !line.lower_case;
    in_direction_ = closed_ = false;
    timestamped_ += line.timestamped ? 1 : 0;
    recurring_ += uses_.at(line.name) > 1 ? 1 : 0;
  }

  [[nodiscard]] bool is_transcript() const {
    std::size_t turns = 0;
    std::size_t other_bytes = 0;
    std::map<Wording, std::size_t> wordings;
    for (const auto& [speaker, said] : utterances_) {
      const std::string_view words = text_.substr(said.start, said.end - said.start);
      if (speaker.start != speaker.end) {
        ++turns;
        ++wordings[wording_of(words)];
      } else if (!words.starts_with('[') && !words.starts_with('(')) {
        other_bytes += words.size();
      }
    }
    // Prose that quotes a few turns is still prose, but a title and a setting are allowed for.
    constexpr std::size_t kPreambleBytes = 400;
    if (turns < 2 || 3 * other_bytes > 2 * text_.size() + kPreambleBytes) return false;
    if (2 * timestamped_ > turns) return turns >= fields_;
    const std::size_t speech = turns - wordings[Wording::number] - wordings[Wording::value];
    if (2 * recurring_ > turns) return 2 * turns > fields_ && 3 * speech >= turns;

    // Where hardly anyone speaks twice, only the wording tells a transcript from a list.
    if (2 * speech < turns || paragraphs_ > turns || lines_ > 6 * turns) return false;
    if (3 * wordings[Wording::personal] >= turns) return turns >= fields_;
    if (fields_ + wordings[Wording::number] > 0) return false;
    constexpr std::size_t kShortestGlossary = 5;
    const bool punctuated = wordings[Wording::phrase] < speech;
    return turns == 2 || (punctuated && turns < kShortestGlossary);
  }

  std::string_view text_;
  bool forced_;
  std::unordered_map<std::string_view, std::size_t> uses_;
  std::size_t candidates_ = 0;

  std::vector<Utterance> utterances_;
  std::string_view previous_;
  bool capitalised_ = false;   // The last speaker's name.
  bool in_direction_ = false;  // The last utterance is a stage direction.
  bool closed_ = false;        // And its bracket has closed.

  std::size_t lines_ = 0;
  std::size_t fields_ = 0;
  std::size_t paragraphs_ = 0;
  std::size_t timestamped_ = 0;
  std::size_t recurring_ = 0;
};

}  // namespace

std::vector<Utterance> find_utterances(std::string_view text, PassageFormat format) {
  if (format == PassageFormat::text) return {};
  return Splitter(text, format == PassageFormat::transcript).split();
}

}  // namespace askwell
