#include "faq/corpus.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "askwell/text/characters.hpp"
#include "faq/background.hpp"

namespace askwell::faq {
namespace {

/// With this many wordings, an answer adds more noise than it tells.
constexpr std::size_t kEnoughWordings = 5;
constexpr std::size_t kAnswerHintBytes = 400;

/// "card_arrival" and "faq/CardArrival" as words. Empty for an id such as "283" or "Q12".
std::string label_words(std::string_view label) {
  std::string words;
  std::size_t letters = 0;
  char previous = ' ';
  for (const char byte : label) {
    const bool capital = byte != ascii_lower(byte);
    if (capital && previous >= 'a' && previous <= 'z') words += ' ';
    words += std::string_view("_-./:").contains(byte) ? ' ' : byte;
    letters += capital || (byte >= 'a' && byte <= 'z') || (byte & 0x80) != 0 ? 1 : 0;
    previous = byte;
  }
  return letters >= 3 && label.size() <= kAnswerHintBytes && 3 * letters >= 2 * label.size() ? words
                                                                                             : "";
}

void check_entry(const FaqEntry& entry) {
  if (trim(entry.label).empty()) fail(ErrorCode::invalid_argument, "its label is empty");
  if (entry.label == kOutOfScope)
    fail(ErrorCode::invalid_argument, "the label '{}' is reserved", kOutOfScope);
  check_utf8(entry.label);
  check_utf8(entry.answer);
}

/// Appends texts to a list, leaving out the empty ones and repeats.
class Distinct {
 public:
  Distinct(std::vector<std::string>& texts, const Limits& limits)
      : texts_(texts), limits_(limits) {}

  void add(std::string_view text) {
    check_size("a question", text.size(), limits_.max_question_bytes, "max_question_bytes");
    check_utf8(text);
    text = trim(text);
    if (!text.empty() && seen_.insert(ascii_lower(text)).second) texts_.emplace_back(text);
  }

  template <class Texts>
  RowRange add_all(const Texts& texts) {
    const auto begin = static_cast<Row>(texts_.size());
    for (const std::string_view text : texts) add(text);
    return {begin, static_cast<Row>(texts_.size())};
  }

 private:
  std::vector<std::string>& texts_;
  const Limits& limits_;
  std::unordered_set<std::string> seen_;
};

Corpus::Entry add_entry(const FaqEntry& entry, std::vector<std::string>& texts,
                        const Limits& limits) {
  check_entry(entry);
  Distinct distinct(texts, limits);
  const auto next = static_cast<Row>(texts.size());
  if (entry.follow_up_only) return {next, next, next};
  const RowRange wordings = distinct.add_all(entry.questions);
  if (entry.label_source != LabelSource::first_question) distinct.add(label_words(entry.label));
  if (wordings.end - wordings.begin < kEnoughWordings) {
    const std::string_view start = std::string_view(entry.answer).substr(0, kAnswerHintBytes);
    distinct.add(start.substr(0, valid_utf8_prefix(start)));
  }
  if (texts.size() == wordings.begin) distinct.add(entry.label);
  return {wordings.begin, wordings.end, static_cast<Row>(texts.size())};
}

}  // namespace

Corpus::Corpus(const FaqData& data, const Limits& limits) {
  if (std::ranges::all_of(data.entries, &FaqEntry::follow_up_only))
    fail(ErrorCode::invalid_argument, "the FAQ has no entries that a question can reach");
  if (data.entries.size() > limits.max_faq_entries) {
    fail(ErrorCode::limit_exceeded, "the FAQ has {} entries, past the limit max_faq_entries ({})",
         data.entries.size(), limits.max_faq_entries);
  }
  std::unordered_set<std::string_view> labels;
  for (const FaqEntry& entry : data.entries) {
    with_place([&] { return fmt::format("entry {}", entries.size() + 1); },
               [&] {
                 const Entry rows = add_entry(entry, texts, limits);
                 if (!labels.insert(entry.label).second)
                   fail(ErrorCode::invalid_argument, "the label '{}' is used twice", entry.label);
                 entries.push_back(rows);
               });
  }
  out_of_scope = with_place([] { return kOutOfScope; },
                            [&] { return Distinct(texts, limits).add_all(data.out_of_scope); });
  unrelated = Distinct(texts, Limits{}).add_all(unrelated_questions());
  non_questions = Distinct(texts, Limits{}).add_all(faq::non_questions());
}

Members Corpus::members() const {
  Members all;
  for (const Entry& entry : entries) {
    std::vector<Row>& rows = all.emplace_back(entry.end - entry.begin);
    std::iota(rows.begin(), rows.end(), entry.begin);
  }
  return all;
}

void transfer(Archive& archive, Corpus& corpus) {
  archive(corpus.texts, corpus.entries);
  Row next = 0;
  for (const Corpus::Entry& entry : corpus.entries) {
    Archive::require(entry.begin == next && entry.begin <= entry.hints && entry.hints <= entry.end,
                     "an entry's rows");
    next = entry.end;
  }
  for (RowRange* range : {&corpus.out_of_scope, &corpus.unrelated, &corpus.non_questions}) {
    archive(range->begin, range->end);
    Archive::require(range->begin == next && range->begin <= range->end, "its rows");
    next = range->end;
  }
  Archive::require(next == corpus.texts.size() && corpus.out_of_scope.begin != 0, "its texts");
}

}  // namespace askwell::faq
