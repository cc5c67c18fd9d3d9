#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "askwell/faq/faq_model.hpp"

namespace askwell::faq {

/// Tunes a FAQ's encoder. It lives with the trainer, on which the core does not depend.
class Tuner {
 public:
  /// Texts that mean the same.
  using Group = std::vector<std::string_view>;

  virtual ~Tuner() = default;

  virtual void start(const std::shared_ptr<const Model>& encoder, Pooling pooling,
                     std::size_t texts) = 0;
  /// Trains on until the share `until` of its steps is done, and gives the adapter so far.
  virtual Adapter tune(std::span<const Group> groups, double until) = 0;
};

FaqModel train_with(Tuner& tuner, FaqData data, const FaqRecipe& recipe,
                    const FaqResources& resources);

}  // namespace askwell::faq
