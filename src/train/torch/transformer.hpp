#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "model/reader_files.hpp"
#include "train/network.hpp"
#include "train/torch/native_ops.hpp"
#include "train/torch/tensors.hpp"

namespace askwell::train {

using NamedTensors = std::map<std::string, at::Tensor, std::less<>>;

/// Drawing a random number for each activation would cost a fifth of a step, so every mask is a
/// slice of one long one, from a random start.
class Dropout {
 public:
  explicit Dropout(double rate) : rate_(rate) {}

  /// Without a seed nothing is dropped.
  void begin(std::optional<std::uint64_t> seed) {
    active_ = seed && rate_ > 0;
    starts_.seed(seed.value_or(0));
  }

  [[nodiscard]] at::Tensor operator()(const at::Tensor& input) {
    if (!active_) return input;
    if (!mask_.defined() || mask_.numel() < input.numel() + kStarts) grow(input);
    const auto start = static_cast<std::int64_t>(starts_() % kStarts);
    return input * mask_.narrow(0, start, input.numel()).view(input.sizes());
  }

 private:
  static constexpr std::int64_t kStarts = 1 << 18;

  /// A longer mask begins with the shorter one, so a resumed run drops the same activations.
  void grow(const at::Tensor& input) {
    std::vector<float> mask(static_cast<std::size_t>(2 * input.numel() + kStarts));
    std::mt19937 random(1);
    const auto kept = static_cast<float>(1 / (1 - rate_));
    for (float& value : mask) value = static_cast<double>(random()) < rate_ * 0x1p32 ? 0 : kept;
    mask_ = to_torch(mask, {mask.size()}, input.device());
  }

  double rate_;
  bool active_ = false;
  std::mt19937_64 starts_;
  at::Tensor mask_;
};

/// The encoder of askwell/model/encoder.hpp, with gradients.
class Transformer {
 public:
  Transformer(const NetworkSpec& spec, const NamedTensors& parameters, at::Device device)
      : config_(spec.config), device_(device), kernel_(spec.kernel), dropout_(spec.dropout) {
    const Loader load{spec, parameters, device};
    const Checkpoint& source = spec.checkpoint;
    words_ = load.tensor(*source.words);
    positions_ = load.tensor(*source.positions);
    if (source.segments != nullptr) segments_ = load.tensor(*source.segments);
    marks_ = load.parameter(std::string(kMarksTensor));
    if (source.distance_bias != nullptr) {
      const std::vector<float> biases = distance_biases(*source.distance_bias, config_);
      distance_bias_ = to_torch(biases, {config_.heads, biases.size() / config_.heads}, device);
    }
    embedding_norm_ = load.norm(source.embedding_norm);
    const Affine* feeder = &source.embedding_norm;
    if (source.embedding_projection)
      projection_ = load.linear(*source.embedding_projection, std::exchange(feeder, nullptr));
    for (const CheckpointLayer& layer : source.layers) {
      layers_.push_back(
          {load.linear(layer.query, feeder), load.linear(layer.key, feeder),
           load.linear(layer.value, feeder), load.linear(layer.attention_output, nullptr),
           load.linear(layer.expand, &layer.attention_norm), load.linear(layer.contract, nullptr),
           load.norm(layer.attention_norm), load.norm(layer.output_norm)});
      feeder = &layer.output_norm;
    }
  }

  /// The final vector of each row.
  at::Tensor operator()(const Batch& batch, const Padding& padding,
                        std::optional<std::uint64_t> dropout_seed) {
    dropout_.begin(dropout_seed);
    at::Tensor hidden = dropout_(normalize(embed(batch), embedding_norm_));
    if (projection_) hidden = (*projection_)(hidden);
    const c10::intrusive_ptr<AttentionPlan> plan = plan_attention(batch);
    for (const Layer& layer : layers_) {
      const at::Tensor queries = layer.query(hidden);
      const at::Tensor keys = layer.key(hidden);
      const at::Tensor values = layer.value(hidden);
      const at::Tensor context = plan ? native_attention(plan, queries, keys, values)
                                      : attend(padding, queries, keys, values);
      hidden = normalize(hidden + dropout_(layer.attention_output(context)), layer.attention_norm);
      const at::Tensor expanded = activate(layer.expand(hidden));
      hidden = normalize(hidden + dropout_(layer.contract(expanded)), layer.output_norm);
    }
    return hidden;
  }

 private:
  struct Norm {
    at::Tensor gain, bias;
  };

  struct Linear {
    at::Tensor weight, bias, down, up;
    c10::intrusive_ptr<FrozenLinear> frozen;
    const kernels::FloatOps* floats = nullptr;  ///< Set if the weight is tuned on our kernels.

    at::Tensor operator()(const at::Tensor& input) const {
      if (frozen) return FrozenLinear::apply(frozen, input, down, up);
      if (floats != nullptr) return native_linear(*floats, input, weight, bias);
      const at::Tensor output = at::linear(input, weight, bias);
      return down.defined() ? at::addmm(output, at::linear(input, down), up.t()) : output;
    }
  };

  struct Layer {
    Linear query, key, value, attention_output, expand, contract;
    Norm attention_norm, output_norm;
  };

  struct Loader {
    const NetworkSpec& spec;
    const NamedTensors& parameters;
    at::Device device;

    [[nodiscard]] at::Tensor parameter(const std::string& name) const {
      const auto found = parameters.find(name);
      return found == parameters.end() ? at::Tensor() : found->second;
    }

    [[nodiscard]] at::Tensor tensor(const Tensor& source) const {
      at::Tensor own = parameter(source.name);
      return own.defined() ? own : to_torch(source.read(), source.shape, device);
    }

    [[nodiscard]] Norm norm(const Affine& source) const {
      return {tensor(*source.weight), tensor(*source.bias)};
    }

    /// `feeder` is the LayerNorm that makes the layer's input, if one does.
    [[nodiscard]] Linear linear(const Affine& source, const Affine* feeder) const {
      Tensor weight = *source.weight;
      Linear layer;
      layer.down = parameter(weight.name + std::string(kDownSuffix));
      layer.up = parameter(weight.name + std::string(kUpSuffix));
      if (layer.down.defined()) weight.update = nullptr;  // The parameters have taken it over.
      const bool native = spec.kernel != nullptr && weight.shape[0] % kernels::kStrip == 0 &&
                          weight.shape[1] % kernels::kStrip == 0;
      if (layer.down.defined() && native && spec.frozen == Precision::int8) {
        const std::vector<float> size =
            feeder != nullptr ? feeder->weight->read() : std::vector<float>();
        const std::vector<float> centre =
            feeder != nullptr ? feeder->bias->read() : std::vector<float>();
        layer.frozen = c10::make_intrusive<FrozenLinear>(
            *spec.kernel, kernels::DenseWeights{weight.read(), source.bias->read(), size, centre});
        return layer;
      }
      layer.weight = tensor(weight);
      layer.bias = tensor(*source.bias);
      if (native && layer.weight.requires_grad()) layer.floats = spec.kernel->floats;
      return layer;
    }
  };

  [[nodiscard]] at::Tensor embed(const Batch& batch) const {
    const auto look_up = [&](const at::Tensor& table, std::int64_t unused, const auto& index_of) {
      Indices indices(batch.rows().size());
      std::ranges::transform(batch.rows(), indices.begin(), index_of);
      return at::embedding(table, to_torch(indices, device_), unused);
    };
    using Row = Batch::Row;
    at::Tensor sum = look_up(words_, -1, [](const Row& row) { return row.id; }) +
                     look_up(positions_, -1,
                             [&](const Row& row) { return config_.first_position + row.position; });
    if (segments_.defined()) {
      sum = sum + look_up(segments_, -1, [&](const Row& row) {
              return std::min<std::size_t>(row.segment, config_.segments - 1);
            });
    }
    // Mark 0 gets no gradient, and so stays zero.
    for (std::size_t i = 0; marks_.defined() && i < Marks().size(); ++i)
      sum = sum + look_up(marks_, 0, [i](const Row& row) { return row.marks[i]; });
    return sum;
  }

  [[nodiscard]] at::Tensor normalize(const at::Tensor& input, const Norm& norm) const {
    return at::layer_norm(input, {input.size(1)}, norm.gain, norm.bias, config_.epsilon);
  }

  [[nodiscard]] at::Tensor activate(const at::Tensor& input) const {
    if (config_.activation == kernels::Activation::relu) return at::relu(input);
    return at::gelu(input, config_.activation == kernels::Activation::gelu ? "none" : "tanh");
  }

  /// Null if libtorch must do the attending.
  [[nodiscard]] c10::intrusive_ptr<AttentionPlan> plan_attention(const Batch& batch) const {
    if (kernel_ == nullptr || config_.head_width() % kernels::kPanel != 0) return {};
    auto plan = c10::make_intrusive<AttentionPlan>();
    plan->floats = kernel_->floats;
    plan->heads = config_.heads;
    plan->distance_bias = distance_bias_;
    for (std::size_t i = 0; i <= batch.sequences(); ++i) plan->starts.push_back(batch.first_row(i));
    return plan;
  }

  [[nodiscard]] at::Tensor attend(const Padding& padding, const at::Tensor& queries,
                                  const at::Tensor& keys, const at::Tensor& values) const {
    const std::int64_t sequences = padding.outside().size(0);
    const std::int64_t longest = padding.outside().size(1);
    const auto by_head = [&](const at::Tensor& rows) {
      return padding.pad(rows)
          .view({sequences, longest, to_index(config_.heads), -1})
          .transpose(1, 2);
    };
    at::Tensor scores = at::matmul(by_head(queries / std::sqrt(config_.head_width())),
                                   by_head(keys).transpose(2, 3));
    if (distance_bias_.defined()) {
      const at::Tensor places = at::arange(longest, at::TensorOptions(device_).dtype(at::kLong));
      const at::Tensor distances = places - places.unsqueeze(1) + to_index(config_.max_tokens);
      scores =
          scores + distance_bias_.index_select(1, distances.flatten()).view({-1, longest, longest});
    }
    scores = scores.masked_fill(padding.outside().view({sequences, 1, 1, longest}), -INFINITY);
    return padding.unpad(
        at::matmul(scores.softmax(-1), by_head(values)).transpose(1, 2).flatten(2));
  }

  EncoderConfig config_;
  at::Device device_;
  const kernels::Kernel* kernel_;
  Dropout dropout_;
  at::Tensor words_, positions_, segments_, marks_, distance_bias_;
  Norm embedding_norm_;
  std::optional<Linear> projection_;
  std::vector<Layer> layers_;
};

}  // namespace askwell::train
