#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "askwell/model/encoder.hpp"
#include "askwell/model/encoder_source.hpp"
#include "askwell/support/limits.hpp"
#include "askwell/support/progress.hpp"

namespace askwell {

// Saved models hold the numbers of these values, so new ones go at the end.
enum class Vectoriser {
  hybrid,        ///< A sentence embedding and TF-IDF together.
  embedding,     ///< A sentence embedding.
  bert,          ///< The mean token vector of a plain BERT.
  tfidf,         ///< Words, word pairs and character n-grams. Needs no model.
  bag_of_words,  ///< Word counts. Needs no model.
};
inline constexpr Names<Vectoriser, 5> kVectoriserNames{
    "vectoriser", {"hybrid", "embedding", "bert", "tfidf", "bow"}};

constexpr bool needs_encoder(Vectoriser vectoriser) {
  return vectoriser != Vectoriser::tfidf && vectoriser != Vectoriser::bag_of_words;
}

enum class Classifier {
  mlp,
  svm,   ///< Linear, one against the rest.
  knn,   ///< Nearest neighbours by cosine.
  lfda,  ///< Nearest neighbours by a distance learned with local Fisher discriminant analysis.
};
inline constexpr Names<Classifier, 4> kClassifierNames{"classifier", {"mlp", "svm", "knn", "lfda"}};

/// Each classifier reads its own.
struct Hyperparameters {
  std::size_t hidden_units = 256;  ///< mlp
  std::size_t epochs = 20;         ///< mlp. A small FAQ gets more.
  float dropout = 0.3F;            ///< mlp
  float cost = 0.5F;               ///< svm
  std::size_t neighbours = 10;     ///< knn and lfda
  std::size_t dimensions = 128;    ///< lfda
  float shrinkage = 0.7F;          ///< lfda: how far the spread within entries is taken as round.

  bool operator==(const Hyperparameters&) const = default;
};

/// How a FAQ model is made. It is saved with the model, and updates follow it.
struct FaqRecipe {
  Vectoriser vectoriser = Vectoriser::hybrid;
  Classifier classifier = Classifier::mlp;
  Hyperparameters hyperparameters{};
  bool search = false;  ///< Choose the hyperparameters by cross-validation.
  std::uint64_t seed = 0;
  std::optional<float> threshold{};  ///< Default: chosen from the data.
};

/// What training may use. None of it but the encoder changes the result.
struct FaqResources {
  EncoderSource encoder = load_encoder;
  SessionOptions session{};
  Limits limits{};
  Progress progress{};
  const Cancellation* cancellation = nullptr;
};

}  // namespace askwell
