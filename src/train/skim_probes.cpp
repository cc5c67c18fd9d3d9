#include "train/skim_probes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "model/reader_files.hpp"

namespace askwell::train {
namespace {

/// Keeps what the probes would see of each row, and merges nothing.
class ProbeInputs : public RowMerger {
 public:
  explicit ProbeInputs(const Encoder& encoder) : encoder_(encoder) {}

  void choose(std::size_t layer, std::span<std::uint8_t> joins) override {
    const std::size_t left = encoder_.model().config().encoder.layers - layer;
    if (left > kSkimmedLayers) return;
    std::vector<float>& values = values_.at(kSkimmedLayers - left);
    values.clear();
    for (std::size_t row = 0; row < joins.size(); ++row) {
      for (const std::span<const float> part : {encoder_.output(row), encoder_.context(row)})
        values.insert(values.end(), part.begin(), part.end());
    }
  }

  [[nodiscard]] std::span<const float> of(std::size_t probe) const { return values_.at(probe); }

 private:
  const Encoder& encoder_;
  std::array<std::vector<float>, kSkimmedLayers> values_;
};

struct ProbeTarget {
  std::size_t row;
  float chance;
};

/// For each passage token of a sequence, the chance that the answer starts or ends with it.
std::vector<ProbeTarget> probe_targets(const Reader& reader, const Batch& batch,
                                       std::size_t sequence) {
  // The best span matters also where "no answer" wins narrowly.
  constexpr float kNullHandicap = 1.5F;
  const std::size_t first = batch.first_row(sequence);
  std::vector<ProbeTarget> targets;
  std::vector<SpanLogits> logits;
  for (std::size_t row = first; row + 1 < first + batch.length(sequence); ++row) {
    if (batch.rows()[row].segment == 0) continue;
    targets.push_back({row, 0});
    logits.push_back(reader.logits(row));
  }
  for (const auto side : {&SpanLogits::start, &SpanLogits::end}) {
    const float none = reader.logits(first).*side - kNullHandicap;
    const float highest = std::max(none, std::ranges::max(logits, {}, side).*side);
    float sum = std::exp(none - highest);
    for (const SpanLogits& token : logits) sum += std::exp(token.*side - highest);
    for (std::size_t i = 0; i < targets.size(); ++i)
      targets[i].chance =
          std::min(targets[i].chance + std::exp(logits[i].*side - highest) / sum, 1.0F);
  }
  return targets;
}

/// Logistic regression by Adam, on inputs standardised as in `sample`. The last weight is the bias.
class Probe {
 public:
  Probe(std::span<const float> sample, std::size_t width)
      : centre_(width), scale_(width), weights_(width + 1), mean_(width + 1), square_(width + 1) {
    const auto rows = static_cast<float>(sample.size()) / static_cast<float>(width);
    for (std::size_t i = 0; i < sample.size(); ++i) centre_[i % width] += sample[i] / rows;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const float deviation = sample[i] - centre_[i % width];
      scale_[i % width] += deviation * deviation / rows;
    }
    for (float& scale : scale_) scale = 1 / std::sqrt(scale + 1e-4F);
    weights_.back() = kUsualLogOdds;
  }

  void step(std::span<const float> inputs, std::span<const ProbeTarget> targets, float rate,
            const kernels::FloatOps& floats) {
    const std::size_t width = centre_.size();
    std::vector<float> gradient(width + 1);
    std::vector<float> standard(width + 1, 1);
    for (const ProbeTarget& target : targets) {
      const float* input = &inputs[target.row * width];
      for (std::size_t i = 0; i < width; ++i) standard[i] = (input[i] - centre_[i]) * scale_[i];
      const float error =
          1 / (1 + std::exp(-floats.dot(standard.data(), weights_.data(), width + 1))) -
          target.chance;
      for (std::size_t i = 0; i <= width; ++i) gradient[i] += error * standard[i];
    }
    rate *= std::sqrt(1 - std::pow(kSquareDecay, ++steps_));
    for (std::size_t i = 0; i <= width; ++i) {
      mean_[i] += (1 - kMeanDecay) * (gradient[i] - mean_[i]);
      square_[i] += (1 - kSquareDecay) * (gradient[i] * gradient[i] - square_[i]);
      weights_[i] -= rate * mean_[i] / std::sqrt(square_[i] + 1e-12F);
    }
  }

  /// For inputs as they are.
  void append_to(DenseLayer& layer) const {
    layer.bias.push_back(weights_.back());
    for (std::size_t i = 0; i < centre_.size(); ++i) {
      layer.weights.push_back(weights_[i] * scale_[i]);
      layer.bias.back() -= layer.weights.back() * centre_[i];
    }
  }

 private:
  static constexpr float kUsualLogOdds = -6;
  static constexpr float kMeanDecay = 0.9F;
  static constexpr float kSquareDecay = 0.999F;

  std::vector<float> centre_;
  std::vector<float> scale_;
  std::vector<float> weights_;
  std::vector<float> mean_;
  std::vector<float> square_;
  float steps_ = 0;
};

}  // namespace

bool can_learn_to_skim(const EncoderConfig& config, std::span<const ReadingSet> data) {
  constexpr std::size_t kFewestQuestions = 3000;
  std::size_t questions = 0;
  for (const ReadingSet& set : data) questions += set.questions.size();
  return config.layers >= 2 * kSkimmedLayers && config.distance_buckets == 0 &&
         questions >= kFewestQuestions;
}

DenseLayer fit_skim_probes(Reader& reader, const Lessons& lessons,
                           const Cancellation* cancellation) {
  constexpr std::size_t kWindowsAtOnce = 8;
  constexpr float kPeakRate = 1e-3F;
  Encoder& encoder = reader.encoder();
  const EncoderConfig& config = encoder.model().config().encoder;
  ProbeInputs inputs(encoder);
  std::vector<Probe> probes;
  for (std::size_t done = 0; done < lessons.size(); done += kWindowsAtOnce) {
    const Batch batch =
        lessons.passes(done, std::min(done + kWindowsAtOnce, lessons.size()), SIZE_MAX)
            .front()
            .batch;
    encoder.run(batch, cancellation, &inputs);
    while (probes.size() < kSkimmedLayers)
      probes.emplace_back(inputs.of(probes.size()), config.hidden + config.attention_width());
    const float rate =
        kPeakRate * static_cast<float>(lessons.size() - done) / static_cast<float>(lessons.size());
    for (std::size_t sequence = 0; sequence < batch.sequences(); ++sequence) {
      const std::vector<ProbeTarget> targets = probe_targets(reader, batch, sequence);
      encoder.threads().run(probes.size(), [&](std::size_t probe, std::size_t) {
        probes[probe].step(inputs.of(probe), targets, rate, *encoder.kernel().floats);
      });
    }
  }
  DenseLayer layer;
  for (const Probe& probe : probes) probe.append_to(layer);
  return layer;
}

std::string with_skim_probes(std::string_view reader_tensors, const DenseLayer& probes) {
  const Safetensors tensors(reader_tensors);
  Arrays arrays;
  for (const auto& [name, tensor] : tensors.all()) arrays[name] = {tensor.shape, tensor.read()};
  arrays[fmt::format("{}.weight", kSkimHead)] = {
      {kSkimmedLayers, probes.weights.size() / kSkimmedLayers}, probes.weights};
  arrays[fmt::format("{}.bias", kSkimHead)] = {{kSkimmedLayers}, probes.bias};
  return write_safetensors(arrays);
}

}  // namespace askwell::train
