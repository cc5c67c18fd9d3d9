#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "askwell/eval/mean.hpp"
#include "askwell/reader/acts.hpp"

namespace askwell {

/// Accuracy and macro F1 of one dialogue act.
class ActScores {
 public:
  /// A question without a label is not counted. One without a prediction is wrong.
  template <class Act>
  void add(std::optional<Act> predicted, std::optional<Act> label) {
    if (!label) return;
    accuracy_.add(predicted == label ? 1 : 0);
    ++of(*label).labelled;
    if (!predicted) return;
    any_predicted_ = true;
    ++of(*predicted).predicted;
    if (predicted == label) ++of(*label).right;
  }

  /// Whether both the data and the predictions have this act.
  [[nodiscard]] bool measured() const { return any_predicted_; }
  /// Both are percentages.
  [[nodiscard]] double accuracy() const { return accuracy_.percent(); }
  /// Over the classes that the data has: forum data has no "maybe follow up".
  [[nodiscard]] double macro_f1() const {
    Mean f1;
    for (const Counts& counts : classes_) {
      if (counts.labelled > 0) f1.add(2 * counts.right / (counts.labelled + counts.predicted));
    }
    return f1.percent();
  }

 private:
  struct Counts {
    double labelled = 0;
    double predicted = 0;
    double right = 0;
  };

  template <class Act>
  Counts& of(Act act) {
    return classes_.at(static_cast<std::size_t>(act));
  }

  std::array<Counts, kActClasses> classes_{};
  Mean accuracy_;
  bool any_predicted_ = false;
};

}  // namespace askwell
