#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "askwell/faq/options.hpp"
#include "faq/proximity.hpp"

namespace askwell::faq {

/// What a classifier and the training data say of one text.
struct Evidence {
  RowVector scores;  ///< For each entry.
  std::size_t best = 0;
  Proximity::Measure proximity;    ///< To the best entry.
  float out_of_scope_cosine = -1;  ///< With the nearest such example.
};

/// `own_row` is left out of the out-of-scope examples, for when the text is one of them.
Evidence gather_evidence(RowVector scores, const Probe& probe, const Proximity& proximity,
                         RowRange out_of_scope, Row own_row = ~Row{0});

/// A text that cross-validation kept from the classifier.
struct Trial {
  enum class Kind : std::uint8_t { in_scope, left_out_entry, out_of_scope, background };
  Kind kind = Kind::in_scope;
  std::size_t entry = 0;  ///< If in scope.
  Evidence evidence;

  [[nodiscard]] bool correct() const { return kind == Kind::in_scope && evidence.best == entry; }
};

/// Turns evidence into probabilities: a softmax over the entries, and a logistic model of being in
/// scope. Both start from values that suit most FAQs, and move as far as the trials justify.
struct Calibration {
  static constexpr std::size_t kSignals = 4;

  float temperature = 1;
  std::array<float, kSignals> weights{};
  float threshold = 0;

  Calibration() = default;
  Calibration(std::span<const Trial> trials, float usual_temperature, Vectoriser vectoriser);

  [[nodiscard]] RowVector probabilities(const Evidence& evidence) const;
  /// That the text is in scope and its best entry right, given that entry's `probability`.
  [[nodiscard]] float confidence(const Evidence& evidence, float probability) const;

  friend void transfer(Archive& archive, Calibration& calibration) {
    archive(calibration.temperature, calibration.threshold);
    for (float& weight : calibration.weights) archive(weight);
  }
};

}  // namespace askwell::faq
