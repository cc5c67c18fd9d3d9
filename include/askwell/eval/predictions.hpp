#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/eval/reading_set.hpp"
#include "askwell/reader/answer.hpp"

namespace askwell {

/// How QuAC's files spell "no answer".
inline constexpr std::string_view kCannotAnswer = "CANNOTANSWER";

/// What is scored of an answer, whether it comes from a reader or from a file.
struct Prediction {
  bool found = false;
  std::string text{};                  ///< Empty unless `found`.
  std::optional<std::size_t> start{};  ///< The byte of the passage. Files do not hold it.
  std::optional<Affirmation> affirmation{};
  std::optional<Continuation> continuation{};

  bool operator==(const Prediction&) const = default;
};

/// One for each question of a set. Absent where a file has none.
using Predictions = std::vector<std::optional<Prediction>>;

inline Predictions to_predictions(std::span<const Answer> answers) {
  Predictions predictions;
  for (const Answer& answer : answers) {
    Prediction prediction{answer.found, {}, {}, answer.affirmation, answer.continuation};
    if (answer.found) {
      prediction.text = answer.best().text;
      prediction.start = answer.best().start;
    }
    predictions.emplace_back(std::move(prediction));
  }
  return predictions;
}

inline void check_one_each(const ReadingSet& data, const Predictions& predictions) {
  if (predictions.size() != data.questions.size()) {
    fail(ErrorCode::invalid_argument, "{} predictions for {} questions", predictions.size(),
         data.questions.size());
  }
}

}  // namespace askwell
