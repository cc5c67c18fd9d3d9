#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/faq/faq_model.hpp"
#include "askwell/model/embedder.hpp"

namespace askwell {

enum class FaqReason {
  answered,
  ambiguous,       ///< The first two candidates are too close to tell apart.
  unsupported,     ///< On the FAQ's subject, but no entry answers it.
  out_of_domain,   ///< On another subject.
  not_a_question,  ///< A greeting, a remark or noise.
};
inline constexpr Names<FaqReason, 5> kFaqReasonNames{
    "reason", {"answered", "ambiguous", "unsupported", "out_of_domain", "not_a_question"}};

struct FaqCandidate {
  const FaqEntry* entry;  ///< Valid while its FaqAnswer or the model lives.
  float score;            ///< The probability of this entry, if the question is in scope.
};

struct FaqAnswer {
  FaqReason reason = FaqReason::answered;
  /// The probability that the question is in scope and the first candidate is right.
  float confidence = 0;
  /// Whether the first two candidates are too close. If so, only a threshold of 0 accepts it.
  bool tied = false;
  /// Best first, also when the question is rejected.
  std::vector<FaqCandidate> candidates;
  /// Keeps the candidates' entries alive.
  std::shared_ptr<const FaqData> data{};

  /// Null if the question is rejected.
  [[nodiscard]] const FaqEntry* entry() const {
    return reason == FaqReason::answered ? candidates.front().entry : nullptr;
  }
  [[nodiscard]] bool passes(float threshold) const {
    return threshold == 0 || (confidence >= threshold && !tied);
  }
};

struct FaqAskOptions {
  SessionOptions session{};
  Limits limits{};
  std::size_t top = 3;               ///< The candidates to return. At least two if they are tied.
  std::optional<float> threshold{};  ///< Default: the model's.
  bool always_encode = false;        ///< Also where the question's words leave no doubt.
};

/// Answers questions from a FaqModel. One thread uses it at a time.
class Faq {
 public:
  explicit Faq(FaqModel model, const FaqAskOptions& options = {});

  [[nodiscard]] FaqAnswer ask(std::string_view question,
                              const Cancellation* cancellation = nullptr) {
    return std::move(ask(std::span(&question, 1), cancellation).front());
  }
  /// Gives the answers that asking one by one would.
  [[nodiscard]] std::vector<FaqAnswer> ask(std::span<const std::string_view> questions,
                                           const Cancellation* cancellation = nullptr);

  /// With the threshold that this session uses.
  [[nodiscard]] const FaqModel& model() const { return model_; }

 private:
  FaqModel model_;
  Limits limits_;
  std::size_t top_;
  bool always_encode_;
  std::optional<Embedder> embedder_;
};

}  // namespace askwell
