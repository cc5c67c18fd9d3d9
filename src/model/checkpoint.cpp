#include "model/checkpoint.hpp"

#include <algorithm>
#include <bit>

namespace askwell {
namespace {

struct LayerNames {
  std::string_view layers, query, key, value, attention_output, attention_norm, expand, contract,
      output_norm;
};

LayerNames layer_names(Architecture architecture) {
  if (architecture == Architecture::distilbert) {
    return {"transformer.layer", "attention.q_lin",   "attention.k_lin",
            "attention.v_lin",   "attention.out_lin", "sa_layer_norm",
            "ffn.lin1",          "ffn.lin2",          "output_layer_norm"};
  }
  if (architecture == Architecture::mpnet) {
    return {"encoder.layer",      "attention.attn.q", "attention.attn.k",
            "attention.attn.v",   "attention.attn.o", "attention.LayerNorm",
            "intermediate.dense", "output.dense",     "output.LayerNorm"};
  }
  return {"encoder.layer",        "attention.self.query",   "attention.self.key",
          "attention.self.value", "attention.output.dense", "attention.output.LayerNorm",
          "intermediate.dense",   "output.dense",           "output.LayerNorm"};
}

Affine find_linear(const Safetensors& file, const std::string& name, std::size_t inputs,
                   std::size_t outputs) {
  return {&file.require(name + ".weight", {outputs, inputs}),
          &file.require(name + ".bias", {outputs})};
}

Affine find_norm(const Safetensors& file, const std::string& name, std::size_t width) {
  const bool old = file.contains(name + ".gamma");
  return {&file.require(name + (old ? ".gamma" : ".weight"), {width}),
          &file.require(name + (old ? ".beta" : ".bias"), {width})};
}

/// MPNet's buckets: 16 for each direction, exact below 8, then two for each doubling.
std::size_t distance_bucket(std::ptrdiff_t key_minus_query) {
  const auto distance = static_cast<std::size_t>(std::abs(key_minus_query));
  const std::size_t far = 7 + static_cast<std::size_t>(std::bit_width(distance * distance / 64));
  return (key_minus_query > 0 ? 16 : 0) +
         (distance < 8 ? distance : std::min<std::size_t>(far, 15));
}

}  // namespace

std::vector<float> distance_biases(const Tensor& table, const EncoderConfig& config) {
  const std::vector<float> values = table.read();
  std::vector<float> biases;
  for (std::size_t head = 0; head < config.heads; ++head) {
    for (std::size_t i = 0; i < config.distance_bias_width(); ++i) {
      const std::size_t bucket =
          distance_bucket(static_cast<std::ptrdiff_t>(i - config.max_tokens));
      biases.push_back(values[bucket * config.heads + head]);
    }
  }
  return biases;
}

Checkpoint find_tensors(const Safetensors& file, const EncoderConfig& config) {
  const std::string words = "embeddings.word_embeddings.weight";
  const std::string prefix = file.prefix_of(words);
  const std::size_t hidden = config.hidden;
  Checkpoint found;
  found.words = &file.require(prefix + words, {config.vocabulary, config.embedding});
  found.positions = &file.require(prefix + "embeddings.position_embeddings.weight",
                                  {config.first_position + config.max_tokens, config.embedding});
  if (config.segments != 0) {
    found.segments = &file.require(prefix + "embeddings.token_type_embeddings.weight",
                                   {config.segments, config.embedding});
  }
  if (config.distance_buckets != 0) {
    found.distance_bias = &file.require(prefix + "encoder.relative_attention_bias.weight",
                                        {config.distance_buckets, config.heads});
  }
  found.embedding_norm = find_norm(file, prefix + "embeddings.LayerNorm", config.embedding);
  if (config.embedding != hidden) {
    found.embedding_projection =
        find_linear(file, prefix + "embeddings_project", config.embedding, hidden);
  }

  const LayerNames names = layer_names(config.architecture);
  const auto name = [&](std::size_t layer, std::string_view part) {
    return fmt::format("{}{}.{}.{}", prefix, names.layers, layer, part);
  };
  for (std::size_t i = 0; i < config.layers; ++i) {
    found.layers.push_back({find_linear(file, name(i, names.query), hidden, hidden),
                            find_linear(file, name(i, names.key), hidden, hidden),
                            find_linear(file, name(i, names.value), hidden, hidden),
                            find_linear(file, name(i, names.attention_output), hidden, hidden),
                            find_norm(file, name(i, names.attention_norm), hidden),
                            find_linear(file, name(i, names.expand), hidden, config.intermediate),
                            find_linear(file, name(i, names.contract), config.intermediate, hidden),
                            find_norm(file, name(i, names.output_norm), hidden)});
  }
  if (const std::string extra = name(config.layers, names.query) + ".weight";
      file.contains(extra)) {
    fail(ErrorCode::bad_file, "tensor {}: config.json gives only {} layers", extra, config.layers);
  }

  const std::string head = file.prefix_of("qa_outputs.weight") + "qa_outputs";
  if (file.contains(head + ".weight")) found.span_head = find_linear(file, head, hidden, 2);
  return found;
}

}  // namespace askwell
