#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "faq/lexicon.hpp"
#include "learn/question_cache.hpp"

namespace askwell::learn {

/// Compares a shortlist of questions with each other and with all the rest.
class Likeness {
 public:
  /// `shortlist` holds indexes into `questions`. Both must outlive this.
  Likeness(std::span<const CachedQuestion* const> questions, std::span<const faq::Row> shortlist);

  /// Within the shortlist: of embeddings if there are any, else of terms.
  [[nodiscard]] faq::Matrix cosines();

  /// Those of `others` that may share a label with `question`, which is on the shortlist.
  [[nodiscard]] std::vector<faq::Row> near_duplicates(faq::Row question,
                                                      std::span<const faq::Row> others);

 private:
  const std::vector<faq::Term>& terms(faq::Row question);

  std::span<const CachedQuestion* const> questions_;
  std::span<const faq::Row> shortlist_;
  /// Fitted to the shortlist, since a FAQ's own lacks the words of the subjects that it is missing.
  faq::Lexicon lexicon_;
  std::vector<std::optional<std::vector<faq::Term>>> terms_;
};

}  // namespace askwell::learn
