#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "askwell/faq/faq_model.hpp"
#include "faq/calibration.hpp"
#include "faq/first_stage.hpp"
#include "faq/scorer.hpp"
#include "faq/vector_space.hpp"

namespace askwell::faq {

/// Everything that a FaqModel holds but its encoder and a threshold set by hand.
struct Trained {
  FaqData data;
  FaqRecipe recipe;
  std::string encoder_name;
  std::uint64_t encoder_identity = 0;
  std::optional<Adapter> adapter;  ///< Over the named encoder. `encoder_identity` is without it.
  FaqSummary summary;
  Corpus corpus;
  Vectorised vectors;
  std::unique_ptr<Scorer> scorer;
  Calibration calibration;
  Proximity proximity;                    ///< Not saved: it follows from the rest.
  std::optional<FirstStage> first_stage;  ///< Never with an adapter.
};

void check_hyperparameters(const Hyperparameters& values);

}  // namespace askwell::faq
