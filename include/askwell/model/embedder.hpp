#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/model/encoder.hpp"
#include "askwell/support/limits.hpp"

namespace askwell {

struct EmbedderOptions {
  SessionOptions session{};
  Limits limits{};
  /// These two default to the model's sentence-transformers files, else to a plain mean.
  std::optional<Pooling> pooling{};
  std::optional<bool> normalize{};
};

struct Embeddings {
  std::size_t dimensions = 0;
  std::vector<float> values;    ///< A row for each text.
  std::vector<bool> shortened;  ///< Whether only the start of a text fitted in the model.

  [[nodiscard]] std::span<const float> operator[](std::size_t text) const {
    return std::span(values).subspan(text * dimensions, dimensions);
  }
};

/// Adds `text` to the batch as one sequence of at most `max_tokens`, and returns whether it had to
/// be shortened. `tokens` is scratch memory.
inline bool write_text(const Model& model, std::string_view text, std::size_t max_tokens,
                       std::vector<Token>& tokens, Batch& batch) {
  const EmbeddingConfig& config = model.config().embedding;
  const Tokenizer& tokenizer = model.tokenizer();
  tokens.clear();
  tokenizer.encode(config.prompt, tokens);
  tokenizer.encode(text, tokens);
  const std::size_t kept = std::min(tokens.size(), std::min(max_tokens, config.max_tokens) - 2);
  batch.add(tokenizer.start());
  batch.add(std::span(tokens).first(kept));
  batch.add(tokenizer.separator());
  batch.end_sequence();
  return kept < tokens.size();
}

/// Turns texts into vectors. One thread uses it at a time.
class Embedder {
 public:
  explicit Embedder(std::shared_ptr<const Model> model, const EmbedderOptions& options = {})
      : encoder_(std::move(model), options.session),
        pooling_(options.pooling.value_or(config().pooling)),
        normalize_(options.normalize.value_or(config().normalize)),
        limits_(options.limits),
        pooled_(encoder_.model().config().encoder.hidden) {}

  [[nodiscard]] Embeddings embed(std::span<const std::string_view> texts,
                                 const Cancellation* cancellation = nullptr) {
    Embeddings result{dimensions(), std::vector<float>(texts.size() * dimensions()), {}};
    float* next = result.values.data();
    batch_.clear();
    for (std::size_t i = 0; i < texts.size(); ++i) {
      result.shortened.push_back(with_place(
          [&] { return texts.size() == 1 ? std::string("text") : fmt::format("text {}", i + 1); },
          [&] { return add(texts[i]); }));
      if (batch_.rows().size() < encoder_.preferred_rows() && i + 1 < texts.size()) continue;
      encoder_.run(batch_, cancellation);
      for (std::size_t sequence = 0; sequence < batch_.sequences();
           ++sequence, next += dimensions()) {
        pool(batch_.first_row(sequence), batch_.length(sequence));
        finish({next, dimensions()});
      }
      batch_.clear();
    }
    return result;
  }

  [[nodiscard]] std::vector<float> embed(std::string_view text,
                                         const Cancellation* cancellation = nullptr) {
    return embed(std::span(&text, 1), cancellation).values;
  }

  [[nodiscard]] std::size_t dimensions() const {
    return config().dense ? config().dense->bias.size() : pooled_.size();
  }
  [[nodiscard]] Pooling pooling() const { return pooling_; }
  [[nodiscard]] Encoder& encoder() { return encoder_; }

 private:
  [[nodiscard]] const EmbeddingConfig& config() const {
    return encoder_.model().config().embedding;
  }

  /// Returns whether the text was shortened.
  bool add(std::string_view text) {
    check_size("it", text.size(), limits_.max_passage_bytes, "max_passage_bytes");
    if (trim(text).empty()) fail(ErrorCode::invalid_argument, "it is empty");
    return write_text(encoder_.model(), text, config().max_tokens, tokens_, batch_);
  }

  void pool(std::size_t first, std::size_t length) {
    const std::size_t width = pooled_.size();
    float* out = pooled_.data();
    std::copy_n(encoder_.output(first).begin(), width, out);
    for (std::size_t row = 1; row < length && pooling_ != Pooling::cls; ++row) {
      const float* token = encoder_.output(first + row).data();
      if (pooling_ == Pooling::max) {
        for (std::size_t i = 0; i < width; ++i) out[i] = std::max(out[i], token[i]);
      } else {
        for (std::size_t i = 0; i < width; ++i) out[i] += token[i];
      }
    }
    if (pooling_ == Pooling::mean) divide(pooled_, static_cast<float>(length));
    if (pooling_ == Pooling::mean_sqrt_length)
      divide(pooled_, std::sqrt(static_cast<float>(length)));
  }

  void finish(std::span<float> out) const {
    const auto dot = encoder_.kernel().floats->dot;
    if (const std::optional<DenseLayer>& dense = config().dense) {
      for (std::size_t i = 0; i < out.size(); ++i) {
        const float sum = dense->bias[i] +
                          dot(&dense->weights[i * pooled_.size()], pooled_.data(), pooled_.size());
        out[i] = dense->tanh ? std::tanh(sum) : sum;
      }
    } else {
      std::copy(pooled_.begin(), pooled_.end(), out.begin());
    }
    const float length = std::sqrt(dot(out.data(), out.data(), out.size()));
    encoder_.check_finite(length);
    if (normalize_) divide(out, std::max(length, 1e-12F));
  }

  static void divide(std::span<float> values, float divisor) {
    for (float& value : values) value /= divisor;
  }

  Encoder encoder_;
  Pooling pooling_;
  bool normalize_;
  Limits limits_;
  std::vector<float> pooled_;
  Batch batch_;
  std::vector<Token> tokens_;
};

}  // namespace askwell
