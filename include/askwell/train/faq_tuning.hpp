#pragma once

#include <cstddef>

#include "askwell/faq/training.hpp"
#include "askwell/train/device.hpp"

namespace askwell {

/// A 0 takes the default.
struct FaqTuning {
  std::size_t steps = 0;  ///< Default: 60 to 300, with the size of the FAQ.
  double learning_rate = 0;
  Device device = Device::automatic;
};

/// `train_faq`, after tuning the encoder to draw each entry's wordings together. The FAQ's file
/// holds the resulting adapter, so using it needs no libtorch.
FaqModel train_tuned_faq(FaqData data, const FaqRecipe& recipe = {},
                         const FaqResources& resources = {}, const FaqTuning& tuning = {});

}  // namespace askwell
