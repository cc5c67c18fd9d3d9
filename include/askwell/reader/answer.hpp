#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "askwell/reader/acts.hpp"

namespace askwell {

/// A quotation: `text` is bytes [start, end) of the passage.
struct Span {
  std::string text;
  std::size_t start = 0;
  std::size_t end = 0;
  float score = 0;  ///< From 0 to 1, on one scale for all windows and passages.
  std::optional<std::size_t> utterance{};  ///< In a transcript, the one it lies in, from 0.

  bool operator==(const Span&) const = default;
};

struct Answer {
  /// Whether the best candidate reaches the threshold. If not, the passage holds no answer.
  bool found = false;
  /// Best first, and never empty.
  std::vector<Span> candidates;
  /// Whether only the start of the question fitted in its token budget.
  bool question_shortened = false;
  /// Each is absent if the model has no head for it.
  std::optional<Affirmation> affirmation{};
  std::optional<Continuation> continuation{};

  [[nodiscard]] const Span& best() const { return candidates.front(); }
  bool operator==(const Answer&) const = default;
};

}  // namespace askwell
