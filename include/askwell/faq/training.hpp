#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "askwell/faq/faq_model.hpp"

namespace askwell {

FaqModel train_faq(FaqData data, const FaqRecipe& recipe = {}, const FaqResources& resources = {});

/// What training on `data` with the model's recipe and encoder gives, but it embeds only new texts
/// and does not search again. `changed` in changes.hpp makes `data` from a few edits.
FaqModel update_faq(const FaqModel& model, FaqData data, const FaqResources& resources = {});

struct FaqGrid {
  std::vector<Vectoriser> vectorisers{};  ///< Default: all.
  std::vector<Classifier> classifiers{};  ///< Default: all.
  bool search = false;
  std::uint64_t seed = 0;
};

struct FaqComparison {
  Vectoriser vectoriser;
  Classifier classifier;
  std::size_t held_out;
  double accuracy;  ///< A percentage.
};

/// Cross-validates each vectoriser with each classifier, on the same folds. Best first.
std::vector<FaqComparison> compare_faq(const FaqData& data, const FaqGrid& grid = {},
                                       const FaqResources& resources = {});

}  // namespace askwell
