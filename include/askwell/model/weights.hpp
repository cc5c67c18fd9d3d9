#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "askwell/kernels/kernel.hpp"
#include "askwell/model/config.hpp"

namespace askwell {

struct LayerWeights {
  kernels::Linear query_key_value;
  kernels::Linear attention_output;
  kernels::LayerNorm attention_norm;
  kernels::Linear expand;
  kernels::Linear contract;
  kernels::LayerNorm output_norm;
};

/// Views into one block of packed weights. The block holds no pointers or sizes: its layout
/// follows from the configuration, so it can be written to a file and mapped back as it is.
class Weights {
 public:
  const float* positions = nullptr;
  const float* segments = nullptr;
  kernels::LayerNorm embedding_norm;
  kernels::Linear embedding_projection;
  /// For each head, `distance_bias_width` values with distance 0 at `max_tokens`.
  const float* distance_bias = nullptr;
  std::size_t distance_bias_width = 0;
  std::vector<LayerWeights> layers;
  /// The start row, the end row, and then their two biases.
  const float* span_head = nullptr;
  /// An int8 model keeps its largest table in 16 bits, with a step and a hash for each row.
  /// It ends the block. Read it through `Model::read_word`.
  const float* words_fp32 = nullptr;
  const std::int16_t* words_int16 = nullptr;
  const float* word_steps = nullptr;
  const std::uint64_t* word_hashes = nullptr;

  /// With a null `block`, only measures.
  Weights(const EncoderConfig& config, Precision precision, const char* block)
      : precision_(precision), block_(block) {
    positions = take<float>(config.max_tokens * config.embedding);
    segments = take<float>(config.segments * config.embedding);
    embedding_norm = take_norm(config.embedding, config.epsilon);
    if (config.embedding != config.hidden) {
      embedding_projection = take_linear(config.embedding, config.hidden);
    }
    if (config.distance_buckets != 0) {
      distance_bias_width = config.distance_bias_width();
      distance_bias = take<float>(config.heads * distance_bias_width);
    }
    for (std::size_t layer = 0; layer < config.layers; ++layer) {
      layers.push_back({take_linear(config.hidden, 3 * config.attention_width()),
                        take_linear(config.attention_width(), config.hidden),
                        take_norm(config.hidden, config.epsilon),
                        take_linear(config.hidden, config.intermediate),
                        take_linear(config.intermediate, config.hidden),
                        take_norm(config.hidden, config.epsilon)});
    }
    span_head = take<float>(2 * config.hidden + 2);
    if (precision == Precision::fp32) {
      words_fp32 = take<float>(config.vocabulary * config.embedding);
    } else {
      word_steps = take<float>(config.vocabulary);
      word_hashes = take<std::uint64_t>(config.vocabulary);
      words_int16 = take<std::int16_t>(config.vocabulary * config.embedding);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  template <class T>
  const T* take(std::size_t count) {
    const std::size_t offset = bytes_;
    bytes_ += round_up(count * sizeof(T), kCacheLine);
    return block_ == nullptr || count == 0 ? nullptr : reinterpret_cast<const T*>(block_ + offset);
  }

  kernels::LayerNorm take_norm(std::size_t width, float epsilon) {
    return {width, epsilon, take<float>(kernels::padded(width)),
            take<float>(kernels::padded(width))};
  }

  kernels::Linear take_linear(std::size_t inputs, std::size_t outputs) {
    kernels::Linear linear{kernels::padded(inputs), kernels::padded(outputs)};
    linear.bias = take<float>(linear.outputs);
    if (precision_ == Precision::fp32) {
      linear.fp32 = take<float>(linear.inputs * linear.outputs);
      return linear;
    }
    linear.input_gain = take<float>(linear.inputs);
    linear.input_offset = take<float>(linear.inputs);
    linear.weight_step = take<float>(linear.outputs);
    linear.weight_sum = take<float>(linear.outputs);
    linear.pair_excess = take<std::int32_t>(linear.outputs);
    linear.int8 = take<std::int8_t>(linear.inputs * linear.outputs);
    return linear;
  }

  Precision precision_;
  const char* block_;
  std::size_t bytes_ = 0;
};

}  // namespace askwell
