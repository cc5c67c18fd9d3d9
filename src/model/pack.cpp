#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "askwell/kernels/packing.hpp"
#include "model/adapter.hpp"
#include "model/loading.hpp"

namespace askwell {
namespace {

using kernels::writable;

void copy(const Tensor& tensor, const float* target) {
  tensor.read(0, tensor.size(), writable(target));
}

void pack_norm(const Affine& source, const kernels::LayerNorm& target) {
  copy(*source.weight, target.gain);
  copy(*source.bias, target.bias);
}

/// Runs of `width` values, each placed at a multiple of `stride`: how heads are padded.
struct Spacing {
  std::size_t width = 1;
  std::size_t stride = 1;

  [[nodiscard]] std::size_t place(std::size_t index) const {
    return index / width * stride + index % width;
  }
};

/// Packs layers that share an input as one, with their outputs one after another.
void pack_linear(std::initializer_list<Affine> parts, const kernels::LayerNorm* feeder,
                 const kernels::Linear& target, Spacing inputs = {}, Spacing outputs = {}) {
  std::vector<float> weights(target.outputs * target.inputs);
  std::vector<float> bias(target.outputs);
  std::size_t output = 0;
  for (const Affine& part : parts) {
    const std::size_t width = part.weight->shape[1];
    const std::size_t run = inputs.width == inputs.stride ? width : inputs.width;
    for (std::size_t row = 0; row < part.weight->shape[0]; ++row, ++output) {
      const std::size_t placed = outputs.place(output);
      part.bias->read(row, 1, &bias[placed]);
      for (std::size_t i = 0; i < width; i += run) {
        part.weight->read(row * width + i, run, &weights[placed * target.inputs + inputs.place(i)]);
      }
    }
  }
  kernels::DenseWeights source{weights, bias, {}, {}};
  if (feeder != nullptr) {
    source.input_size = {feeder->gain, target.inputs};
    source.input_centre = {feeder->bias, target.inputs};
  }
  kernels::pack_linear(source, target);
}

void pack_words(const Tensor& words, const Weights& target) {
  if (target.words_fp32 != nullptr) return copy(words, target.words_fp32);
  std::vector<float> row(words.shape[1]);
  for (std::size_t id = 0; id < words.shape[0]; ++id) {
    words.read(id * row.size(), row.size(), row.data());
    float peak = 1e-30F;
    for (const float value : row) peak = std::max(peak, std::abs(value));
    const float step = peak / 32767;
    writable(target.word_steps)[id] = step;
    const std::span units(writable(target.words_int16) + id * row.size(), row.size());
    std::transform(row.begin(), row.end(), units.begin(), [step](float value) {
      return static_cast<std::int16_t>(value / step + std::copysign(0.5F, value));
    });
    writable(target.word_hashes)[id] = hash_word(units);
  }
}

void pack(const Checkpoint& source, const EncoderConfig& config, const Weights& target) {
  pack_words(*source.words, target);
  source.positions->read(config.first_position * config.embedding,
                         config.max_tokens * config.embedding, writable(target.positions));
  if (source.segments != nullptr) copy(*source.segments, target.segments);
  if (source.distance_bias != nullptr)
    std::ranges::copy(distance_biases(*source.distance_bias, config),
                      writable(target.distance_bias));
  pack_norm(source.embedding_norm, target.embedding_norm);
  const kernels::LayerNorm* feeder = &target.embedding_norm;
  if (source.embedding_projection) {
    pack_linear({*source.embedding_projection}, feeder, target.embedding_projection);
    feeder = nullptr;
  }
  const Spacing heads{config.head_width(), config.padded_head_width()};
  for (std::size_t i = 0; i < config.layers; ++i) {
    const CheckpointLayer& from = source.layers[i];
    const LayerWeights& to = target.layers[i];
    pack_norm(from.attention_norm, to.attention_norm);
    pack_norm(from.output_norm, to.output_norm);
    pack_linear({from.query, from.key, from.value}, feeder, to.query_key_value, {}, heads);
    pack_linear({from.attention_output}, nullptr, to.attention_output, heads);
    pack_linear({from.expand}, &to.attention_norm, to.expand);
    pack_linear({from.contract}, nullptr, to.contract);
    feeder = &to.output_norm;
  }
  if (source.span_head) {
    copy(*source.span_head->weight, target.span_head);
    copy(*source.span_head->bias, target.span_head + 2 * config.hidden);
  }
}

}  // namespace

PackedWeights pack_weights(const ModelFiles& files, const EncoderConfig& config,
                           Precision precision) {
  // Shapes are checked first, so that config.json alone cannot claim memory.
  const ModelTensors tensors(files, config);
  const std::size_t bytes = Weights(config, precision, nullptr).bytes();
  const auto block = std::make_shared<Buffer<char>>();
  with_place([&] { return files.place(kWeightsFile); },
             [&] {
               pack(tensors.checkpoint(), config,
                    Weights(config, precision, block->reserve(bytes)));
             });
  return {
      {{block->data(), bytes}, block}, tensors.hash(), tensors.checkpoint().span_head.has_value()};
}

}  // namespace askwell
