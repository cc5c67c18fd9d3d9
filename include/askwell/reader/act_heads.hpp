#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "askwell/model/encoder.hpp"
#include "askwell/reader/acts.hpp"

namespace askwell {

/// The rows whose final vectors a head reads: the start token, and the two ends of the answer.
using ActRows = std::array<std::size_t, 3>;

/// One head's view of a window, both if its best span is the answer and if there is none.
class ActChances {
 public:
  ActChances(const Encoder& encoder, const DenseLayer& head, const ActRows& span,
             const ActRows& null_span)
      : answered_(softmax(encoder, head, span)), unanswered_(softmax(encoder, head, null_span)) {}

  /// The likeliest act, given the chance that the span is the answer.
  template <class Act>
  [[nodiscard]] Act likeliest(float chance) const {
    Chances mixed;
    for (std::size_t i = 0; i < kActClasses; ++i)
      mixed[i] = chance * answered_[i] + (1 - chance) * unanswered_[i];
    return static_cast<Act>(std::ranges::max_element(mixed) - mixed.begin());
  }

  /// A wrong "yes" or "no" misleads more than a missing one, so it must be likelier than this.
  [[nodiscard]] Affirmation sure_affirmation(float chance) const {
    constexpr float kSure = 0.65F;
    const auto act = likeliest<Affirmation>(1);
    return chance * answered_[static_cast<std::size_t>(act)] >= kSure ? act : Affirmation::neither;
  }

 private:
  using Chances = std::array<float, kActClasses>;

  static Chances softmax(const Encoder& encoder, const DenseLayer& head, const ActRows& rows) {
    Chances chances;
    const float* weights = head.weights.data();
    for (std::size_t i = 0; i < kActClasses; ++i) {
      chances[i] = head.bias[i];
      for (const std::size_t row : rows) {
        const std::span<const float> token = encoder.output(row);
        chances[i] += encoder.kernel().floats->dot(token.data(), weights, token.size());
        weights += token.size();
      }
    }
    const float highest = std::ranges::max(chances);
    float sum = 0;
    for (float& chance : chances) sum += chance = std::exp(chance - highest);
    for (float& chance : chances) chance /= sum;
    return chances;
  }

  Chances answered_;
  Chances unanswered_;
};

}  // namespace askwell
