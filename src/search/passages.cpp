#include "askwell/search/passages.hpp"

#include <algorithm>
#include <span>

#include "askwell/support/hash.hpp"
#include "askwell/text/characters.hpp"
#include "askwell/text/sentence.hpp"

namespace askwell {
namespace {

/// About 330 tokens of English, which leaves a window room for the question.
constexpr std::size_t kLongestPassage = 1500;
/// An encoder reads about this much, so paragraphs are not gathered past it.
constexpr std::size_t kUsualPassage = 900;
/// Every passage carries them, so they must not outweigh it.
constexpr std::size_t kLongestTitle = 300;
constexpr std::size_t kLongestBackground = 1000;

std::string start_of(std::string_view text, std::size_t bytes) {
  check_utf8(text);
  return std::string(text.substr(0, valid_utf8_prefix(text.substr(0, bytes))));
}

bool is_blank(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const characters::Kind kind = characters::kind(next_character(text, at));
    if (kind == characters::Kind::letter || kind == characters::Kind::punctuation) return false;
  }
  return true;
}

bool paragraph_ends_at(std::string_view text, std::size_t at) {
  if (text[at] != '\n' && text[at] != '\r') return false;
  const std::size_t next =
      text.find_first_not_of(" \t", at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
  return next != std::string_view::npos && (text[next] == '\n' || text[next] == '\r');
}

/// The place in [first, last] nearest to `wanted` that `fits`.
template <class Fits>
std::optional<std::size_t> nearest(std::size_t first, std::size_t wanted, std::size_t last,
                                   const Fits& fits) {
  for (std::size_t gap = 0; wanted >= first + gap || wanted + gap <= last; ++gap) {
    if (wanted >= first + gap && fits(wanted - gap)) return wanted - gap;
    if (wanted + gap <= last && fits(wanted + gap)) return wanted + gap;
  }
  return std::nullopt;
}

/// Where the first passage of `text` ends. `turns` are the line starts of a transcript's
/// utterances.
std::size_t first_cut(std::string_view text, std::size_t offset,
                      std::span<const std::size_t> turns) {
  if (text.size() <= kLongestPassage) return text.size();
  constexpr std::size_t kShortest = 200;
  const std::size_t last = std::min(kLongestPassage, text.size() - kShortest);
  // A view that ends soon after keeps each look-ahead short.
  const std::string_view near = text.substr(0, last + kShortest);
  const auto find = [&](const auto& fits) {
    return nearest(kShortest, std::min(kUsualPassage, text.size() / 2), last, fits);
  };
  std::optional<std::size_t> cut;
  if (!turns.empty())
    cut = find([&](std::size_t at) { return std::ranges::binary_search(turns, offset + at); });
  if (!cut) cut = find([&](std::size_t at) { return paragraph_ends_at(near, at); });
  if (!cut) cut = find([&](std::size_t at) { return sentence_ends_at(near, at); });
  if (!cut) cut = find([&](std::size_t at) { return near[at] == '\n'; });
  if (!cut) cut = find([&](std::size_t at) { return near[at] == ' '; });
  if (!cut) cut = find([&](std::size_t at) { return !inside_character(near, at); });
  return cut.value_or(last);
}

std::size_t lines_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

/// Finds the origins of stretches of a section, which must be asked for in order.
class OriginCursor {
 public:
  explicit OriginCursor(const Section& section) : section_(section) {}

  /// With `at` counted from the stretch's start.
  std::vector<Origin> of(TextRange range) {
    const std::vector<Origin>& all = section_.origins;
    std::vector<Origin> found;
    while (first_ + 1 < all.size() && all[first_ + 1].at <= range.start) ++first_;
    for (std::size_t i = first_; i < all.size() && all[i].at < range.end; ++i) {
      Origin origin = all[i];
      const std::size_t next = i + 1 < all.size() ? all[i + 1].at : section_.text.size();
      if (origin.end - origin.start == next - origin.at) {
        if (origin.at < range.start) {
          origin.start += range.start - origin.at;
          origin.line += lines_between(origin.at, range.start);
        }
        origin.end -= next - std::min(next, range.end);
      }
      origin.at = std::max(origin.at, range.start) - range.start;
      found.push_back(origin);
    }
    return found;
  }

 private:
  /// Goes on from the last count, as one origin may cover a whole book.
  std::size_t lines_between(std::size_t from, std::size_t to) {
    if (from != counted_from_) counted_to_ = counted_from_ = from, lines_ = 0;
    lines_ += lines_in(std::string_view(section_.text).substr(counted_to_, to - counted_to_));
    counted_to_ = to;
    return lines_;
  }

  const Section& section_;
  std::size_t first_ = 0;
  std::size_t counted_from_ = 0;
  std::size_t counted_to_ = 0;
  std::size_t lines_ = 0;
};

void check_origins(const Section& section) {
  const auto wrong = [&](const Origin& origin) {
    return origin.start > origin.end || origin.at > section.text.size();
  };
  if (!section.origins.empty() &&
      (section.origins.front().at != 0 || std::ranges::any_of(section.origins, wrong) ||
       !std::ranges::is_sorted(section.origins, {}, &Origin::at))) {
    fail(ErrorCode::invalid_argument, "a section's origins are out of order or outside its text");
  }
}

std::vector<std::size_t> starts_of_turns(std::string_view text) {
  std::vector<std::size_t> starts;
  std::size_t before = 0;
  for (const Utterance& utterance : find_utterances(text)) {
    const bool named = utterance.speaker.start != utterance.speaker.end;
    const std::size_t first = named ? utterance.speaker.start : utterance.text.start;
    const std::size_t newline = text.substr(before, first - before).rfind('\n');
    starts.push_back(newline == std::string_view::npos ? before : before + newline + 1);
    before = std::max(first, utterance.text.end);
  }
  return starts;
}

}  // namespace

std::string SourcePassage::titled_text() const {
  const std::string& heading = section.heading;
  std::string label = heading.starts_with(title) ? heading
                      : heading.empty()          ? title
                                                 : title + " > " + heading;
  return label.empty() ? text() : label.append("\n").append(text());
}

// The seed keeps the key of a one-word passage apart from that word's term.
std::uint64_t SourcePassage::key() const { return hash_bytes(titled_text(), 2); }

Citation cite(const SourcePassage& passage, TextRange quoted) {
  Citation citation{passage.source,
                    passage.title,
                    passage.section.heading,
                    passage.offset + quoted.start,
                    passage.offset + quoted.end,
                    passage.section.line,
                    {},
                    passage.metadata};
  const std::vector<Origin> origins = OriginCursor(passage.section).of(quoted);
  if (origins.empty()) return citation;
  citation.start = origins.front().start;
  citation.end = std::max(origins.back().end, citation.start);
  citation.line = origins.front().line;
  return citation;
}

std::vector<SourcePassage> split_into_passages(const Document& document) {
  const std::string title = start_of(document.title, kLongestTitle);
  std::vector<SourcePassage> passages;
  for (const Section& section : document.sections) {
    const std::string_view text = section.text;
    check_utf8(text);
    check_origins(section);
    const std::string heading = start_of(section.heading, kLongestTitle);
    const std::vector<std::size_t> turns = starts_of_turns(text);
    OriginCursor origins(section);
    for (std::size_t at = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
         at < text.size();) {
      const std::size_t length = first_cut(text.substr(at), at, turns);
      const std::string_view own = trim(text.substr(at, length));
      at += length;
      if (is_blank(own)) continue;
      const auto start = static_cast<std::size_t>(own.data() - text.data());
      SourcePassage& passage = passages.emplace_back(SourcePassage{
          document.source,
          title,
          document.metadata,
          {},
          {std::string(own), heading, origins.of({start, start + own.size()}), section.line},
          start});
      if (!turns.empty())
        passage.first_utterance =
            std::max<std::ptrdiff_t>(std::ranges::upper_bound(turns, start) - turns.begin(), 1) - 1;
    }
  }
  if (!passages.empty())
    passages.front().background = start_of(document.background, kLongestBackground);
  return passages;
}

}  // namespace askwell
