#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/text/words.hpp"

struct sb_stemmer;

/// Words as lexical search compares them, and BM25, which weighs them.
namespace askwell {

/// The hash of a word without case, accents or English endings. Index files hold these.
using TermId = std::uint64_t;

/// One thread uses it at a time.
class TermFinder {
 public:
  TermFinder();

  /// Calls `visit(term, start)` for each word and ideograph of `text`.
  template <class Visit>
  void for_each(std::string_view text, const Visit& visit) {
    WordSplitter(Normalization(), Accents::as_written, [&](const Word& word) {
      if (word.too_long) return;
      std::size_t at = 0;
      if (characters::kind(next_character(word.text, at)) != characters::Kind::punctuation)
        visit(term_of(word.text), word.range.begin);
    }).split(text);
  }

 private:
  struct Release {
    void operator()(sb_stemmer* stemmer) const;
  };

  TermId term_of(std::string_view word);

  std::unique_ptr<sb_stemmer, Release> stemmer_;
  /// Stemming costs ten times what finding a word does, so recent results are kept.
  std::vector<std::pair<std::uint64_t, TermId>> recent_;
  std::string folded_;
};

namespace bm25 {

inline constexpr float kSaturation = 1.2F;
inline constexpr float kLengthShare = 0.75F;

/// The weight of a term that `holding` of `texts` have.
inline float rarity(std::size_t holding, std::size_t texts) {
  return std::log1p((static_cast<float>(texts - holding) + 0.5F) /
                    (static_cast<float>(holding) + 0.5F));
}

/// From 0 to 1: how much of that weight a text earns. `length` is a share of the mean length.
inline float strength(float count, float length) {
  return count / (count + kSaturation * (1 - kLengthShare + kLengthShare * length));
}

}  // namespace bm25
}  // namespace askwell
