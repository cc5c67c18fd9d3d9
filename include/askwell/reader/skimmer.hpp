#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "askwell/model/encoder.hpp"
#include "askwell/reader/inputs.hpp"

namespace askwell {

/// In a reader's last layers, merges the tokens that are unlikely to start or end the answer. Each
/// layer has a linear probe for the log-odds of that, over a token's vector and its context.
class Skimmer : public RowMerger {
 public:
  /// `inputs` are the sequences of the batch that `encoder` is about to run.
  Skimmer(const Encoder& encoder, const DenseLayer& probes, std::span<const InputRows> inputs)
      : encoder_(encoder), probes_(probes), inputs_(inputs) {}

  void choose(std::size_t layer, std::span<std::uint8_t> joins) override {
    const std::size_t left = encoder_.model().config().encoder.layers - layer;
    if (left > kSkimmedLayers) return;
    for (const InputRows& input : inputs_) {
      if (input.window.end - input.window.begin < kFewestTokens) continue;
      // Nothing attends after the last layer, so there a run may be of any length.
      join_runs(input, kSkimmedLayers - left, left == 1 ? SIZE_MAX : kRun, joins);
    }
  }

 private:
  /// A shorter window waits on its weights, not on arithmetic.
  static constexpr std::size_t kFewestTokens = 48;
  static constexpr std::size_t kRun = 3;
  /// A token stays if its log-odds reach the first, or come within the second of the window's best.
  static constexpr float kLikely = -7;
  static constexpr float kNearBest = 3;
  static constexpr float kNever = std::numeric_limits<float>::lowest();

  [[nodiscard]] float log_odds(std::size_t probe, std::size_t row) const {
    const auto dot = encoder_.kernel().floats->dot;
    const std::span<const float> own = encoder_.output(row);
    const std::span<const float> context = encoder_.context(row);
    const float* weights = &probes_.weights[probe * (own.size() + context.size())];
    return probes_.bias[probe] + dot(own.data(), weights, own.size()) +
           dot(context.data(), weights + own.size(), context.size());
  }

  void join_runs(const InputRows& input, std::size_t probe, std::size_t run,
                 std::span<std::uint8_t> joins) {
    const Places& places = encoder_.places();
    const std::size_t last = input.row(input.window.end - 1);
    const std::size_t first = places.of(input.passage);
    odds_.assign(places.of(last) + 1 - first, kNever);
    for (std::size_t row = input.passage; row <= last; ++row) {
      if (places.is_alone(row)) odds_[places.of(row) - first] = log_odds(probe, row);
    }
    const float least = std::min(kLikely, std::ranges::max(odds_) - kNearBest);
    for (std::size_t i = 0, length = 0; i < odds_.size(); ++i) {
      length = odds_[i] < least ? length + 1 : 0;
      joins[first + i] = length != 0 && (length - 1) % run != 0 ? 1 : 0;
    }
    if (probe == 0) return;  // Merging the questions so early would favour answering.
    // By now the passage has read the questions. The separators stay, as heads rest on them.
    const std::size_t asked = places.of(input.first + 1);
    const std::size_t separator =
        places.of(input.passage - encoder_.model().config().encoder.pair_separators);
    for (std::size_t place = asked; place < separator; ++place)
      joins[place] = (place - asked) % run != 0 ? 1 : 0;
  }

  const Encoder& encoder_;
  const DenseLayer& probes_;
  std::span<const InputRows> inputs_;
  std::vector<float> odds_;
};

}  // namespace askwell
