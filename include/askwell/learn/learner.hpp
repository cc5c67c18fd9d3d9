#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/eval/type_scores.hpp"
#include "askwell/train/reader_training.hpp"

namespace askwell {

struct LearningData {
  /// All that people have answered so far. An answer is known by its id and its content.
  ReadingSet answers;
  std::vector<ReadingSet> older{};  ///< Replayed beside new answers, as earlier answers are.
  /// Decides whether a model is kept. Default: the answers about a fifth of the passages.
  std::vector<ReadingSet> dev{};
  std::vector<ReadingSet>
      test{};  ///< Only its passages are read, to keep them out of training and dev.
};

struct LearningSource {
  std::function<LearningData()> read;
  /// The size that `answers` would have. If given, nothing is read until a batch has gathered.
  std::function<std::size_t()> count{};
  /// Told why a run failed, unless the one before failed in the same way.
  std::function<void(std::string_view cause)> on_error{};
};

struct ModelVersion {
  std::size_t number = 0;
  std::optional<std::size_t> parent{};  ///< Absent for a model that was given, not trained.
  std::int64_t time = 0;                ///< In seconds since 1970.
  std::size_t answers = 0;              ///< Those that it was trained on and its parent was not.
  double dev_before = 0;                ///< The parent's F1, as a percentage.
  double dev_after = 0;
  bool accepted = true;  ///< If not, only this record was kept.
};

struct LearningStatus {
  std::size_t current = 0;
  std::vector<ModelVersion> versions{};  ///< By number.
  std::size_t tried = 0;                 ///< The answers that some run has seen.
  bool training = false;
  std::string stage{};
  std::size_t done = 0;
  std::size_t total = 0;
  std::string error{};  ///< Why the last run in the background failed, if it did.
};

struct LearningOptions {
  /// Where to start. Default: the folder's current version, else kDefaultReader. A model other
  /// than the one given last becomes a new version.
  std::string model{};
  ModelOptions loading{};
  ReaderOptions reader{};   ///< Dev is scored with these. Training takes the session and limits.
  std::size_t batch = 200;  ///< The new answers that start a run.
  double replay = 1;        ///< The older answers that are trained on for each new one.
  /// Its weights, hold-out and `may_keep_start` are not used.
  TrainingRecipe recipe{.epochs = 2, .learning_rate = 3e-4, .checks = 1};
  Device device = Device::automatic;
  /// Finds a model's files. A program may download them here.
  std::function<ModelFiles(const std::string& name)> files = [](const std::string& name) {
    return ModelFiles(name);
  };
  /// Given the current model after each run and rollback, one call at a time. It may read the
  /// learner's state, but not change it.
  std::function<void(const std::shared_ptr<const Model>&, std::size_t version)> on_change{};
};

struct VersionScores {
  std::size_t version = 0;
  TypeScores scores{};
};

/// Trains a reader on people's answers, keeps it only if dev is no worse, and holds every kept
/// version in a folder. Any thread may call it. A kill at any moment loses no version.
class Learner {
 public:
  explicit Learner(const std::filesystem::path& folder, LearningOptions options = {});
  Learner(Learner&&) noexcept;
  Learner& operator=(Learner&&) noexcept;
  /// Calls `stop`.
  ~Learner();

  /// Makes one run, if a batch of new answers has gathered or `now` is set. Returns its version,
  /// accepted or not.
  std::optional<ModelVersion> learn(const LearningData& data, bool now = false,
                                    const Cancellation* cancellation = nullptr);

  /// Calls `learn` in the background, at a low priority, every `seconds`. With 0, only
  /// `learn_soon` does.
  void start(LearningSource source, double seconds);
  /// After `start`, makes a run without waiting for the time or the batch.
  void learn_soon();
  /// Undoes `start`. A run saves a checkpoint, which the next goes on from if the data is the same.
  void stop();

  /// Makes any accepted version current. Default: the one before the current.
  void roll_back(std::optional<std::size_t> version = {});

  [[nodiscard]] std::shared_ptr<const Model> model() const;
  [[nodiscard]] LearningStatus status() const;
  /// `data.dev`, or else the answers that have been held out in its place.
  [[nodiscard]] std::vector<ReadingSet> dev_sets(const LearningData& data) const;
  /// Whether the passage's answers are among those. People should not be guided to it.
  [[nodiscard]] bool holds_out(std::string_view passage) const;
  /// The current version's scores. They are remembered until the version or the sets change.
  [[nodiscard]] VersionScores score(std::span<const ReadingSet> sets,
                                    const Cancellation* cancellation = nullptr);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace askwell
