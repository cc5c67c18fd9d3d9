#pragma once

#include <span>

#include "askwell/kernels/kernel.hpp"

namespace askwell::kernels {

/// A linear layer as trained, padded to the widths of the Linear that it is packed into.
struct DenseWeights {
  std::span<const float> weights;  ///< A row for each output.
  std::span<const float> bias;
  /// The gain and bias of the LayerNorm that feeds the layer, or empty. They tell the typical
  /// size and centre of each input, which is what spares int8 any calibration data.
  std::span<const float> input_size;
  std::span<const float> input_centre;
};

/// Packed weights are seen through const views, even while their block is being filled.
template <class T>
T* writable(const T* view) {
  return const_cast<T*>(view);
}

/// The terms of an output's paired products that hold only weights.
std::int32_t pair_excess(const std::int8_t* weights, std::size_t output, std::size_t depth);

/// Fills the memory that `target` points to, which must be writable and zero.
void pack_linear(const DenseWeights& source, const Linear& target);

}  // namespace askwell::kernels
