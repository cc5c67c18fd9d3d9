#pragma once

#include <span>
#include <vector>

#include "askwell/reader/reader.hpp"
#include "askwell/train/reader_training.hpp"

namespace askwell::train {

/// Moves about `share` of the set's passages, with their questions, into a set of their own. Copies
/// of one passage go together. The result is empty if the set has too few to spare one.
ReadingSet hold_out(ReadingSet& data, double share, std::uint64_t seed);

struct DevResult {
  ScoreCalibration calibration;
  std::vector<DevScore> scores;  ///< With that calibration.
  double f1 = 0;                 ///< Their mean.
};

/// Scores a reader that has the default calibration, at the one that suits it best.
DevResult score_dev(Reader& reader, std::span<const ReadingSet> dev);

}  // namespace askwell::train
