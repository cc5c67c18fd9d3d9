#pragma once

#include <optional>
#include <vector>

#include "askwell/model/config.hpp"
#include "model/safetensors.hpp"

namespace askwell {

/// The two tensors of a linear layer or of a LayerNorm.
struct Affine {
  const Tensor* weight = nullptr;
  const Tensor* bias = nullptr;
};

struct CheckpointLayer {
  Affine query, key, value, attention_output, attention_norm, expand, contract, output_norm;
};

/// An encoder's tensors under one set of names, with every shape checked.
struct Checkpoint {
  const Tensor* words = nullptr;
  const Tensor* positions = nullptr;
  const Tensor* segments = nullptr;
  const Tensor* distance_bias = nullptr;
  Affine embedding_norm;
  std::optional<Affine> embedding_projection;
  std::vector<CheckpointLayer> layers;
  std::optional<Affine> span_head;
};

Checkpoint find_tensors(const Safetensors& file, const EncoderConfig& config);

/// Spreads a table of buckets over every distance, in the layout of `Weights::distance_bias`.
std::vector<float> distance_biases(const Tensor& table, const EncoderConfig& config);

}  // namespace askwell
