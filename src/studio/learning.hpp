#pragma once

#include "askwell/learn/guidance.hpp"
#include "askwell/learn/learner.hpp"
#include "studio/request.hpp"
#include "studio/store/database.hpp"
#include "studio/store/imports.hpp"
#include "support/background_job.hpp"

namespace askwell::studio {

/// Feeds the learner from the store, and keeps snapshots of how the model does.
class Learning {
 public:
  Learning(Database& database, Learner& learner, Guidance& guidance, std::size_t batch,
           const Limits& limits, double snapshot_seconds, Notice notice);

  [[nodiscard]] LearningSource source();
  /// Call it after each run and rollback.
  void model_changed();

  Record status(const Request& request);
  Response train(const Request& request);
  Record roll_back(const Request& request);
  Record snapshots(const Request& request);
  Response take_snapshot(const Request& request);

 private:
  [[nodiscard]] std::size_t count_answers();
  [[nodiscard]] std::vector<ReadingSet> dev_sets();
  void hide_held_out();
  void snapshot(const Cancellation& stop);

  Database& database_;
  Learner& learner_;
  Guidance& guidance_;
  std::size_t batch_;
  Limits limits_;
  Notice notice_;
  const std::vector<ReadingSet> dev_;
  const std::vector<ReadingSet> test_;
  BackgroundJob snapshots_;
};

}  // namespace askwell::studio
