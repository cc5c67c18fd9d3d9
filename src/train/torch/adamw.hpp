#pragma once

#include <c10/core/GradMode.h>

#include <cmath>
#include <string>
#include <vector>

#include "askwell/support/error.hpp"
#include "train/torch/tensors.hpp"

namespace askwell::train {

/// libtorch's own AdamW saves its state in a form that changes between releases, and pulls in
/// headers that triple the build time.
class AdamW {
 public:
  void add(const std::string& name, const at::Tensor& value, double rate) {
    value.set_requires_grad(true);
    slots_.push_back({name, value, at::zeros_like(value), at::zeros_like(value), rate});
  }

  void update(std::size_t step, double rate_share) {
    const c10::NoGradGuard no_gradients;
    const double clip = std::min(1.0, kMaxNorm / (gradient_norm() + 1e-6));
    const auto count = static_cast<double>(step + 1);
    const double mean_share = 1 - std::pow(kMeanDecay, count);
    const double root_share = std::sqrt(1 - std::pow(kSquareDecay, count));
    for (Slot& slot : slots_) {
      at::Tensor& gradient = slot.value.mutable_grad();
      if (!gradient.defined()) continue;
      const double rate = slot.rate * rate_share;
      slot.mean.mul_(kMeanDecay).add_(gradient, (1 - kMeanDecay) * clip);
      slot.square.mul_(kSquareDecay).addcmul_(gradient, gradient, (1 - kSquareDecay) * clip * clip);
      if (slot.value.dim() > 1) slot.value.mul_(1 - rate * kWeightDecay);
      slot.value.addcdiv_(slot.mean, slot.square.sqrt().add_(kEpsilon * root_share),
                          -rate * root_share / mean_share);
      gradient.reset();
    }
  }

  /// Calls `visit(name, tensor)` on each trained value, and with `moments` on its two moments.
  template <class Visit>
  void for_each(bool moments, const Visit& visit) const {
    for (const Slot& slot : slots_) {
      visit(slot.name, slot.value);
      if (!moments) continue;
      visit(slot.name + "/mean", slot.mean);
      visit(slot.name + "/square", slot.square);
    }
  }

 private:
  static constexpr double kMeanDecay = 0.9;
  static constexpr double kSquareDecay = 0.999;
  static constexpr double kEpsilon = 1e-6;
  static constexpr double kWeightDecay = 0.01;
  static constexpr double kMaxNorm = 1;

  struct Slot {
    std::string name;
    at::Tensor value, mean, square;
    double rate;
  };

  [[nodiscard]] double gradient_norm() const {
    std::vector<at::Tensor> squares;
    for (const Slot& slot : slots_) {
      if (slot.value.grad().defined()) squares.push_back(slot.value.grad().square().sum());
    }
    const double norm = std::sqrt(at::stack(squares).sum().item<double>());
    if (!std::isfinite(norm))
      fail(ErrorCode::invalid_argument, "training diverged: lower the learning rate");
    return norm;
  }

  std::vector<Slot> slots_;
};

}  // namespace askwell::train
