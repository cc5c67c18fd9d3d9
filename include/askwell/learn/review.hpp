#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "askwell/faq/faq.hpp"
#include "askwell/faq/options.hpp"

namespace askwell {

namespace learn {
class QuestionCache;
}

/// Whether the question was rejected, or answered but unsure.
[[nodiscard]] bool needs_review(const FaqAnswer& answer);

struct LiveQuestion {
  std::string text;
  std::size_t times = 1;  ///< How often it was asked.
};

/// A question and its near-duplicates, which one decision labels.
struct ReviewGroup {
  /// Indexes into the waiting questions, the representative first.
  std::vector<std::size_t> questions;
  /// The FAQ's answer to the representative, with candidates. Absent with no FAQ.
  std::optional<FaqAnswer> answer;
};

/// Chooses the questions that a person should label next. One thread uses it at a time.
class ReviewQueue {
 public:
  /// `resources.encoder` is called only when there is no FAQ.
  explicit ReviewQueue(FaqResources resources = {});
  ReviewQueue(ReviewQueue&&) noexcept;
  ReviewQueue& operator=(ReviewQueue&&) noexcept;
  ~ReviewQueue();

  /// `count` groups, the most informative first, or fewer if they hold every waiting question.
  /// Questions that no longer need review come last. `faq` is null if there are no labels yet.
  ///
  /// The result depends only on the arguments. Embeddings and answers are kept for the next call,
  /// but only those of `waiting`. A question that `Faq::ask` would refuse is refused here too.
  [[nodiscard]] std::vector<ReviewGroup> next(const FaqModel* faq,
                                              std::span<const LiveQuestion> waiting,
                                              std::size_t count);

 private:
  FaqResources resources_;
  std::unique_ptr<learn::QuestionCache> cache_;
};

}  // namespace askwell
