#pragma once

#include <optional>
#include <span>
#include <vector>

#include "askwell/reader/reader.hpp"
#include "askwell/train/reader_training.hpp"

namespace askwell::train {

/// Stands for the passages, questions and answers. It goes on from `hash`.
std::uint64_t hash_of(std::span<const ReadingSet> sets, std::uint64_t hash);

/// Moves about `share` of the set's passages, with their questions, into a set of their own. Copies
/// of one passage go together. The result is empty if the set has too few to spare one.
ReadingSet hold_out(ReadingSet& data, double share, std::uint64_t seed);

struct DevSets {
  std::vector<ReadingSet> sets;
  bool trained_on =
      false;  ///< Nothing could be spared, so these are the start of the training data.
};

/// `given`, and what `hold_out` takes from each of `data`.
DevSets choose_dev(std::span<ReadingSet> data, std::vector<ReadingSet> given, double share,
                   std::uint64_t seed);

struct DevResult {
  ScoreCalibration calibration;
  std::vector<DevScore> scores;  ///< With that calibration.
  double f1 = 0;                 ///< Their mean.
};

/// Scores a reader that has the default calibration, at `fixed` or else the one that suits it best.
DevResult score_dev(Reader& reader, std::span<const ReadingSet> dev,
                    std::optional<ScoreCalibration> fixed = {},
                    const Cancellation* cancellation = nullptr);

}  // namespace askwell::train
