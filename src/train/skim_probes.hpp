#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "askwell/reader/reader.hpp"
#include "train/lessons.hpp"

namespace askwell::train {

/// How many windows `fit_skim_probes` should be given.
inline constexpr std::size_t kSkimWindows = 6000;
/// The F1 on dev that probes may cost.
inline constexpr double kMostSkimmingLoss = 0.3;

/// Whether the model is deep enough to skim, and there are questions enough to learn where.
bool can_learn_to_skim(const EncoderConfig& config, std::span<const ReadingSet> data);

/// Fits each probe of a Skimmer to the reader's own final logits, so it needs no labels.
DenseLayer fit_skim_probes(Reader& reader, const Lessons& lessons,
                           const Cancellation* cancellation);

/// The bytes of askwell.safetensors, with the probes added.
std::string with_skim_probes(std::string_view reader_tensors, const DenseLayer& probes);

}  // namespace askwell::train
