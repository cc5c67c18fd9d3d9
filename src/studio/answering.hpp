#pragma once

#include "askwell/learn/model_pool.hpp"
#include "studio/faq_review.hpp"

namespace askwell::studio {

/// The answer API. It keeps nothing between requests but the questions that need review.
class Answering {
 public:
  /// The pool finds this many candidates, and a request gets as many of them as it asks for.
  static constexpr std::size_t kMostCandidates = 10;

  Answering(Database& database, ModelPool& pool, FaqReview& review, const Limits& limits)
      : database_(database), pool_(pool), review_(review), limits_(limits) {}

  Record ask(const Request& request);
  Record chat(const Request& request);
  Record faq(const Request& request);
  Record search(const Request& request);

 private:
  Record reply(const Request& request, Conversation& conversation);
  std::optional<FixedPassage> chosen_passage(const Request& request);

  Database& database_;
  ModelPool& pool_;
  FaqReview& review_;
  Limits limits_;
};

}  // namespace askwell::studio
