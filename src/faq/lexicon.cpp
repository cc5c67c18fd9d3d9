#include "faq/lexicon.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "askwell/support/hash.hpp"
#include "askwell/text/words.hpp"

namespace askwell::faq {
namespace {

constexpr std::size_t kShortestGram = 2;
constexpr std::size_t kLongestGram = 5;

/// Sorted hashes, with repeats: first of words and word pairs, then of character n-grams.
/// Saved models hold them, so how they are made must never change.
using Bags = std::array<std::vector<std::uint64_t>, 2>;

void add_grams(const std::string& word, std::vector<std::uint64_t>& grams) {
  const std::string padded = " " + word + " ";
  const std::string_view text = padded;
  for (std::size_t first = 0; first < text.size(); next_character(text, first)) {
    std::size_t end = first;
    for (std::size_t length = 1; length <= kLongestGram && end < text.size(); ++length) {
      next_character(text, end);
      if (length >= kShortestGram) grams.push_back(hash_bytes(text.substr(first, end - first), 1));
    }
  }
}

Bags collect_terms(Lexicon::Kind kind, std::string_view text) {
  Bags bags;
  if (kind == Lexicon::Kind::none) return bags;
  std::uint64_t previous = 0;
  WordSplitter(Normalization{}, Accents::as_written, [&](const Word& found) {
    const std::string word = ascii_lower(found.text);
    std::size_t start = 0;
    if (characters::kind(next_character(word, start)) == characters::Kind::punctuation) return;
    const std::uint64_t hash = hash_bytes(word);
    bags[0].push_back(hash);
    if (kind != Lexicon::Kind::tfidf) return;
    if (previous != 0) bags[0].push_back(hash_bytes(word, previous));
    previous = hash;
    add_grams(word, bags[1]);
  }).split(text);
  for (std::vector<std::uint64_t>& bag : bags) std::sort(bag.begin(), bag.end());
  return bags;
}

/// Calls `visit(value, count)` for each distinct value.
template <class Visit>
void for_each_run(const std::vector<std::uint64_t>& sorted, const Visit& visit) {
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && sorted[end] == sorted[first]) ++end;
    visit(sorted[first], end - first);
  }
}

}  // namespace

Lexicon::Lexicon(Kind kind, std::span<const std::string> texts, std::size_t max_terms)
    : kind_(kind) {
  std::vector<std::uint64_t> occurrences;
  for (const std::string& text : texts) {
    for (const std::vector<std::uint64_t>& bag : collect_terms(kind, text)) {
      std::unique_copy(bag.begin(), bag.end(), std::back_inserter(occurrences));
    }
  }
  std::sort(occurrences.begin(), occurrences.end());
  struct Counted {
    std::uint64_t hash;
    std::size_t texts;
  };
  std::vector<Counted> terms;
  for_each_run(occurrences,
               [&](std::uint64_t hash, std::size_t count) { terms.push_back({hash, count}); });
  if (terms.size() > max_terms) {
    std::stable_sort(terms.begin(), terms.end(),
                     [](Counted a, Counted b) { return a.texts > b.texts; });
    terms.resize(max_terms);
    std::sort(terms.begin(), terms.end(), [](Counted a, Counted b) { return a.hash < b.hash; });
  }

  const auto weight = [&](std::size_t count) {
    return kind == Kind::tfidf
               ? 1 + std::log(static_cast<float>(1 + texts.size()) / static_cast<float>(1 + count))
               : 1;
  };
  unknown_weight_ = weight(0);
  for (const Counted& term : terms) {
    hashes_.push_back(term.hash);
    weights_.push_back(weight(term.texts));
  }
}

std::vector<Term> Lexicon::encode(std::string_view text) const {
  std::vector<Term> terms;
  const float bags = kind_ == Kind::tfidf ? 2 : 1;
  for (const std::vector<std::uint64_t>& bag : collect_terms(kind_, text)) {
    const std::size_t first = terms.size();
    float squares = 0;
    for_each_run(bag, [&](std::uint64_t hash, std::size_t count) {
      const auto id = static_cast<std::uint32_t>(
          std::lower_bound(hashes_.begin(), hashes_.end(), hash) - hashes_.begin());
      const bool known = id < hashes_.size() && hashes_[id] == hash;
      const float weight =
          (1 + std::log(static_cast<float>(count))) * (known ? weights_[id] : unknown_weight_);
      squares += weight * weight;
      if (known) terms.push_back({id, weight});
    });
    for (std::size_t i = first; i < terms.size(); ++i) terms[i].weight /= std::sqrt(bags * squares);
  }
  return terms;
}

}  // namespace askwell::faq
