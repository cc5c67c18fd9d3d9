#pragma once

#include <memory>
#include <optional>
#include <span>

#include "faq/validation.hpp"

namespace askwell::faq {

/// A classifier of terms alone. What it is sure of never reaches the encoder.
struct FirstStage {
  Features features;  ///< The corpus, without embeddings.
  std::unique_ptr<Scorer> scorer = make_mlp();
  Calibration calibration;
  float gate = 1;       ///< The confidence from which its answer stands.
  Proximity proximity;  ///< Not saved: it follows from the rest.

  /// Writes or reads it, and checks that it fits the corpus.
  void transfer(Archive& archive, const Corpus& corpus, std::size_t terms);
};

/// The whole model's trials on some folds, and how it judges them.
struct Reference {
  std::span<const Fold> folds;
  std::span<const Trial> trials;
  const Calibration& calibration;
};

/// Empty if too little is held out to set the gate safely, or if few questions would pass it.
std::optional<FirstStage> train_first_stage(const Validation& whole, const Reference& reference,
                                            std::uint64_t seed, ThreadPool& pool);

}  // namespace askwell::faq
