#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "askwell/eval/reading_set.hpp"
#include "askwell/support/limits.hpp"
#include "askwell/support/progress.hpp"
#include "askwell/train/device.hpp"

namespace askwell {

/// What decides the trained model, beside the data. A 0 takes the default.
struct TrainingRecipe {
  bool full = false;     ///< Tune every weight, not a low-rank adapter.
  std::size_t rank = 0;  ///< Default: that of the model's own adapter, else 32.
  double epochs = 0;     ///< Default: 2, and up to 20 for a small set.
  /// For each training set, what its epochs are multiplied by. Default: 1.
  std::vector<double> weights{};
  double learning_rate = 0;  ///< At its peak. Default: 5e-4, or 3e-5 if `full`.
  std::size_t batch = 16;    ///< The windows of one step.
  double dropout = 0.1;
  /// The share of each training set's passages that goes to dev instead, up to 400 questions.
  /// Default: 0.05 if there is no dev set, else 0.
  std::optional<double> hold_out{};
  std::size_t checks = 4;  ///< How often dev is scored, the end included.
  std::uint64_t seed = 0;
  /// int8 runs an adapter's frozen layers on askwell's kernels, which is several times faster.
  Precision precision = Precision::int8;
  bool may_keep_start = true;  ///< If false, the starting model is not scored, and so cannot win.
};

struct DevScore {
  std::string name;
  std::size_t questions = 0;
  double f1 = 0;  ///< A percentage, with gold history.
};

/// One scoring of the model in training.
struct TrainingCheck {
  std::size_t step =
      0;  ///< 0 for the starting model, which is scored if training adds no part to it.
  std::size_t steps = 0;
  double loss = 0;  ///< The mean over the steps since the check before, or since resuming.
  double f1 = 0;    ///< The mean over `dev`.
  std::vector<DevScore> dev{};
};

struct TrainingResources {
  Device device = Device::automatic;
  SessionOptions session{};
  Limits limits{};
  double checkpoint_seconds = 60;
  bool overwrite = false;  ///< Replace what another training run left in the folder.
  Progress progress{};
  std::function<void(const TrainingCheck&)> on_check{};
  const Cancellation* cancellation = nullptr;  ///< Cancelling saves a checkpoint.
};

struct TrainingReport {
  TrainingCheck best;            ///< That of the model in the folder.
  std::size_t resumed_from = 0;  ///< The step.
  std::size_t tokens = 0;        ///< Trained on in this call.
  std::size_t skipped = 0;       ///< Questions whose passage does not hold their answer's text.
  Device device = Device::cpu;
};

/// Trains `start` on `data`, and leaves the model that did best on dev in the folder `out`.
/// After a kill, the same call goes on from the last checkpoint, and gives the same model.
TrainingReport train_reader(const ModelFiles& start, std::vector<ReadingSet> data,
                            std::vector<ReadingSet> dev, const std::filesystem::path& out,
                            const TrainingRecipe& recipe = {},
                            const TrainingResources& resources = {});

}  // namespace askwell
