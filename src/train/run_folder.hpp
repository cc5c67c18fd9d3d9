#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "askwell/train/reader_training.hpp"
#include "model/reader_files.hpp"
#include "support/locked_folder.hpp"
#include "train/network.hpp"

namespace askwell::train {

/// A training run's folder: the best model so far, training.json, and a checkpoint until the end.
class RunFolder {
 public:
  /// `run` stands for the data, recipe and starting model. Refuses a folder that holds anything
  /// else, unless that is another run's and `overwrite` is set. Its model stays until `save_best`.
  RunFolder(std::filesystem::path folder, std::uint64_t run, bool overwrite);

  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] const std::optional<TrainingCheck>& best() const { return best_; }

  /// Returns the steps that are done: 0 if there is no checkpoint.
  std::size_t resume(Network& network) const;
  void save_checkpoint(const Network& network, std::size_t steps_done);
  void save_best(const NamedFiles& model, const TrainingCheck& check);
  void finish();

 private:
  void read_record(bool overwrite);
  void write_record();

  std::filesystem::path folder_;
  std::uint64_t run_;
  LockedFolder lock_;
  bool holds_other_run_ = false;
  bool finished_ = false;
  std::optional<TrainingCheck> best_;
};

}  // namespace askwell::train
