#include "askwell/text/transcript.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <unordered_map>
#include <utility>

#include "askwell/text/lines.hpp"
#include "askwell/text/utf8.hpp"
#include "text/speaker_line.hpp"

namespace askwell {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// What comes before a colon in forms, letters, logs and notes, and is nobody's name.
constexpr std::string_view kLabels =
    " q question answer frage antwort pregunta respuesta réponse 问 答 问题 回答"
    " from to cc bcc subject re fwd sent date time reply-to attachments ps p.s."
    " title topic agenda attendees participants present absent location venue scene setting"
    " name address phone tel telephone fax mobile email e-mail web website url link contact hours"
    " price prices cost size weight colour color age type status version id category tags author"
    " delivery shipping returns payment parking ingredients method directions serves"
    " note notes nb warning caution important tip hint example summary description source see"
    " update edit step part chapter section figure table option item rule day week phase"
    " background objective methods result results conclusion conclusions problem solution cause"
    " pros cons action decision todo input output usage default error info debug warn"
    " monday tuesday wednesday thursday friday saturday sunday weekdays weekends ";

/// Words that people say to each other, and that lists and glossaries lack.
constexpr std::string_view kPersonalWords =
    " i me my we us you your hi hello hey yo bye thanks please sorry ok okay sure yeah yep nope"
    " lol let hola hallo bonjour salut ciao привет Привет 你好 您好 ";

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::any_of(endings.begin(), endings.end(),
                     [&](std::string_view ending) { return text.ends_with(ending); });
}

bool ends_sentence(std::string_view text) {
  return ends_with_any(text, {".", "?", "!", "\"", "”", "…", "。", "？", "！", "؟", "।"});
}

bool is_stage_direction(std::string_view line) {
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
      visit(trim(line));
    }
  });
}

enum class Wording { value, sentence, personal };

/// Tells speech from the value of a field by how it starts and ends.
Wording wording_of(std::string_view text) {
  constexpr std::size_t kSample = 200;
  const std::string sample = ascii_lower(text.substr(0, kSample));
  if (sample.find("://") < sample.find(' ')) return Wording::value;
  if (ends_with_any(text, {"?", "!", "？", "！", "؟"})) return Wording::personal;
  std::size_t words = 0;
  std::size_t numbers = 0;
  for (std::size_t start = 0, end = 0; start < sample.size(); start = end + 1) {
    end = std::min(sample.find_first_of(" \t\r\n,!?'", start), sample.size());
    std::string_view word = std::string_view(sample).substr(start, end - start);
    if (word.ends_with('.')) word.remove_suffix(1);
    if (is_listed(kPersonalWords, word)) return Wording::personal;
    if (word.find_first_of("0123456789") != kNone) {
      ++numbers;
    } else if (!word.empty()) {
      // Chinese and Japanese have no spaces, and about two characters of three bytes to a word.
      const auto lead = static_cast<unsigned char>(word[0]);
      words += lead >= 0xE3 && lead <= 0xE9 ? 1 + word.size() / 6 : 1;
    }
  }
  const bool sentence = ends_sentence(text) ? words > numbers : words >= 3 + numbers;
  return sentence ? Wording::sentence : Wording::value;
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
    if (word != "a" && word != "r") return is_listed(kLabels, word);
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
    const bool direction = is_stage_direction(line);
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
    std::size_t speech = 0;
    std::size_t personal = 0;
    std::size_t spoken_bytes = 0;
    for (const auto& [speaker, said] : utterances_) {
      if (speaker.start == speaker.end) continue;
      const Wording wording = wording_of(text_.substr(said.start, said.end - said.start));
      ++turns;
      speech += wording != Wording::value ? 1 : 0;
      personal += wording == Wording::personal ? 1 : 0;
      spoken_bytes += said.end - speaker.start;
    }
    // Turns must make up much of the text, apart from a title and a few words of setting.
    constexpr std::size_t kPreambleBytes = 400;
    if (turns < 2 || 3 * spoken_bytes + kPreambleBytes < text_.size()) return false;
    if (2 * timestamped_ > turns) return turns >= fields_;
    if (2 * recurring_ > turns) return 2 * turns > fields_ && 3 * speech >= turns;
    // Where hardly anyone speaks twice, only the wording tells a transcript from a list.
    constexpr std::size_t kMostStrangers = 4;
    if (2 * speech < turns || paragraphs_ > turns || lines_ > 6 * turns) return false;
    if (turns <= kMostStrangers && fields_ == 0) return true;
    return turns > fields_ && 3 * personal >= turns;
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
