#pragma once

#include <cstddef>
#include <optional>
#include <queue>
#include <utility>

#include "faq/matrix.hpp"

namespace askwell::learn {

/// Orders items so that each stands for as much weight as it can that no earlier one stands for:
/// the greedy solution of facility location.
class Coverage {
 public:
  /// `shares(a, b)`, from 0 to 1, is how much of item b's weight item a stands for, and
  /// `covered` how much of it something else already does.
  Coverage(faq::Matrix shares, faq::RowVector weights, faq::RowVector covered);

  /// Takes the best item off the list, if any is left. Of equals, the first.
  std::optional<faq::Index> take_best();
  /// Counts what this item stands for as covered.
  void cover_with(faq::Index item);

 private:
  [[nodiscard]] float gain(faq::Index item) const;

  faq::Matrix shares_;
  faq::RowVector weights_;
  faq::RowVector covered_;
  /// Each item's last known gain, and its negated index. Gains only fall, so few need a new look.
  std::priority_queue<std::pair<float, faq::Index>> bounds_;
};

}  // namespace askwell::learn
