#pragma once

#include <cstdint>
#include <vector>

#include "learn/version_log.hpp"

namespace askwell::learn {

/// One for each answer, in order.
std::vector<std::uint64_t> answer_keys(const ReadingSet& answers);

/// `data.dev`, or else the answers about the passages in `held_out`; but nothing that test has.
std::vector<ReadingSet> dev_of(const LearningData& data, const Keys& held_out);

/// What one run trains on, and what judges it.
struct RunPlan {
  std::vector<ReadingSet> sets;  ///< Empty if no new answer is left to train on.
  std::vector<double> weights;
  Keys new_answers;
  Keys passages;  ///< Those of `sets`.
  std::vector<ReadingSet> dev;
  std::vector<ReadingSet> calibration;  ///< A part of dev, which is quicker to score.
  Keys held_out;
};

RunPlan plan_run(const LearningData& data, const VersionLog& log, const Tokenizer& tokenizer,
                 double replay);

}  // namespace askwell::learn
