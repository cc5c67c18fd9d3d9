#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace askwell {

/// How often an entry was the first candidate, whatever the threshold. Scores are percentages.
struct EntryScores {
  std::string label;
  std::size_t questions = 0;
  double precision = 0;
  double recall = 0;
  double f1 = 0;
};

struct Confusion {
  std::string expected;
  std::string predicted;
  std::size_t questions = 0;
};

/// A point of the answer-triggering curve, in percentages.
struct Triggering {
  float threshold = 0;
  double answered_correctly = 0;  ///< Accepted and correct, of the questions in scope.
  double answered_wrongly = 0;    ///< Accepted and wrong or out of scope, of all questions.
  double rejected_out_of_scope = 0;
};

struct FaqReport {
  std::size_t in_scope = 0;
  std::size_t out_of_scope = 0;
  /// Labels that the model lacks. Their questions count as out of scope.
  std::vector<std::string> unknown_labels;

  double accuracy = 0;  ///< Of the first candidate, on questions in scope. A percentage.
  double macro_f1 = 0;
  /// The mean gap between confidence and being right, over 15 bins. From 0 to 1.
  double calibration_error = 0;
  /// How well confidence separates questions in scope from the rest. Needs both.
  std::optional<double> auroc;
  Triggering at_threshold;
  std::vector<Triggering> curve;
  std::vector<EntryScores> entries;   ///< Worst first.
  std::vector<Confusion> confusions;  ///< Commonest first.
};

}  // namespace askwell
