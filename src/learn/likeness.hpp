#pragma once

#include <optional>
#include <span>
#include <vector>

#include "faq/trained.hpp"
#include "learn/question_cache.hpp"

namespace askwell::learn {

/// Compares a shortlist of questions with each other, with a FAQ and with the other questions.
/// A share, from 0 to 1, is how far a label for one text also teaches the FAQ about another.
class Likeness {
 public:
  /// `shortlist` holds indexes into `questions`, which must outlive this.
  Likeness(std::span<const CachedQuestion* const> questions, std::span<const faq::Row> shortlist);

  /// For each pair on the shortlist.
  [[nodiscard]] faq::Matrix shares() const;
  /// For each on the shortlist, the largest with any example, even one that is out of scope.
  [[nodiscard]] faq::RowVector shares_with(const faq::Trained& trained) const;

  /// Those of `others` that may take the label of `question`, which is on the shortlist.
  [[nodiscard]] std::vector<faq::Row> near_duplicates(faq::Row question,
                                                      std::span<const faq::Row> others);

 private:
  [[nodiscard]] bool is_lexical() const { return listed_.dense.cols() == 0; }
  const std::vector<faq::Term>& terms(faq::Row question);
  /// Calls `visit(first, shares)` for blocks of `others`, with a row for each on the shortlist.
  template <class Visit>
  void compare(const faq::Features& others, const Visit& visit) const;

  std::span<const CachedQuestion* const> questions_;
  /// Fitted to the shortlist, since a FAQ's own lacks the words of the subjects that it is missing.
  faq::Lexicon lexicon_;
  std::vector<std::optional<std::vector<faq::Term>>> terms_;
  faq::Features listed_;  ///< Embeddings if there are any, else terms.
};

}  // namespace askwell::learn
