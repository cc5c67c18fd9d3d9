#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "faq/features.hpp"

namespace askwell::faq {

/// The terms of some training texts, and how it weighs them in a new text.
class Lexicon {
 public:
  enum class Kind : std::uint32_t { none, bag_of_words, tfidf };

  Lexicon() = default;
  /// Keeps the commonest terms. The default bounds a model's size.
  Lexicon(Kind kind, std::span<const std::string> texts, std::size_t max_terms = 50'000);

  /// Unknown terms count towards the length, so an unfamiliar text gets a short vector.
  [[nodiscard]] std::vector<Term> encode(std::string_view text) const;
  [[nodiscard]] std::size_t size() const { return hashes_.size(); }

  friend void transfer(Archive& archive, Lexicon& lexicon) {
    archive(lexicon.kind_, lexicon.hashes_, lexicon.weights_, lexicon.unknown_weight_);
    Archive::require(
        lexicon.kind_ <= Kind::tfidf && lexicon.hashes_.size() == lexicon.weights_.size(),
        "its lexicon");
  }

 private:
  Kind kind_ = Kind::none;
  std::vector<std::uint64_t> hashes_;  ///< Sorted. A term's id is its index.
  std::vector<float> weights_;
  float unknown_weight_ = 1;
};

}  // namespace askwell::faq
