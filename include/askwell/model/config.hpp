#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/kernels/kernel.hpp"
#include "askwell/support/names.hpp"

namespace askwell {

enum class Precision { int8, fp32 };
inline constexpr Names<Precision, 2> kPrecisionNames{"precision", {"int8", "fp32"}};

enum class Architecture { bert, distilbert, electra, mpnet, roberta };
inline constexpr Names<Architecture, 5> kArchitectureNames{
    "architecture", {"bert", "distilbert", "electra", "mpnet", "roberta"}};

/// How a reader says that a passage holds no answer.
enum class NoAnswer {
  threshold,  ///< It cannot: its best span is judged by its score alone (SQuAD 1.1).
  null_span,  ///< It points at [CLS] (SQuAD 2.0).
  marker,     ///< It points at a CANNOTANSWER that ends each window (QuAC).
};
inline constexpr Names<NoAnswer, 3> kNoAnswerNames{"no-answer convention",
                                                   {"threshold", "null", "marker"}};
inline constexpr std::string_view kNoAnswerMarker = "CANNOTANSWER";

enum class Pooling { mean, cls, max, mean_sqrt_length };
inline constexpr Names<Pooling, 4> kPoolingNames{"pooling",
                                                 {"mean", "cls", "max", "mean_sqrt_len_tokens"}};

/// The sizes of an encoder. The supported architectures differ in nothing else.
struct EncoderConfig {
  Architecture architecture = Architecture::bert;
  std::size_t vocabulary = 0;
  std::size_t embedding = 0;  ///< Projected to `hidden` if the two differ.
  std::size_t hidden = 0;
  std::size_t intermediate = 0;
  std::size_t layers = 0;
  std::size_t heads = 0;
  std::size_t max_tokens = 0;
  std::size_t first_position = 0;    ///< The row of the position table that a sequence starts at.
  std::size_t segments = 0;          ///< 0 if there is no segment embedding.
  std::size_t distance_buckets = 0;  ///< 0 if attention has no relative position bias.
  std::size_t pair_separators = 1;   ///< Between the two texts of a pair.
  float epsilon = 0;
  kernels::Activation activation = kernels::Activation::gelu;

  [[nodiscard]] std::size_t head_width() const { return hidden / heads; }
  [[nodiscard]] std::size_t padded_head_width() const {
    return round_up(head_width(), kernels::kPanel);
  }
  [[nodiscard]] std::size_t distance_bias_width() const { return 2 * max_tokens + kernels::kPanel; }
  /// All the padded heads, side by side.
  [[nodiscard]] std::size_t attention_width() const { return heads * padded_head_width(); }
};

/// A small layer on top of the encoder.
struct DenseLayer {
  std::vector<float> weights;  ///< A row for each output.
  std::vector<float> bias;
  bool tanh = false;
};

/// How token vectors become a sentence vector.
struct EmbeddingConfig {
  Pooling pooling = Pooling::mean;
  std::optional<DenseLayer> dense;  ///< Some sentence-transformers models have it.
  bool normalize = false;
  std::size_t max_tokens = 0;  ///< Special tokens included.
  std::string prompt;          ///< Put before every text.
};

/// Turns the margin by which a span's logits beat "no answer" into a score from 0 to 1.
struct ScoreCalibration {
  float margin = 0;  ///< The one that scores 0.5.
  float scale = 6;   ///< Margins run to about 25, so this keeps the scores of good spans apart.

  [[nodiscard]] float score(float span_margin) const {
    return 1 / (1 + std::exp((margin - span_margin) / scale));
  }
};

inline constexpr std::size_t kSkimmedLayers = 3;

/// What askwell's trainer adds to a reader.
struct ReaderConfig {
  std::vector<float> marks;  ///< A row for each mark, or empty.
  std::optional<DenseLayer> affirmation;
  std::optional<DenseLayer> continuation;
  /// A probe for each of the last kSkimmedLayers: see reader/skimmer.hpp.
  std::optional<DenseLayer> skim;
  ScoreCalibration calibration;
  /// Whether its logits are probabilities good enough to choose a span by expected F1.
  bool consensus = false;
  std::size_t max_answer_tokens = 0;  ///< 0 if the model does not say.
};

struct ModelConfig {
  EncoderConfig encoder;
  EmbeddingConfig embedding;
  ReaderConfig reader;
  NoAnswer no_answer = NoAnswer::threshold;
};

}  // namespace askwell
