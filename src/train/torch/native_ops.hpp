#pragma once

#include <ATen/core/ivalue.h>

#include <array>
#include <span>
#include <vector>

#include "askwell/kernels/packing.hpp"

/// Differentiable operations that run on askwell's own kernels. On a CPU they take nearly all of a
/// step's time, and libtorch's BLAS is several times slower at them.
namespace askwell::train {

/// A frozen linear layer in int8, packed twice: for its outputs, and for its inputs' gradients.
class FrozenLinear : public torch::CustomClassHolder {
 public:
  /// Both widths must be whole strips.
  FrozenLinear(const kernels::Kernel& kernel, const kernels::DenseWeights& source);

  /// linear(input) + input down' up', with gradients for all three.
  static at::Tensor apply(const c10::intrusive_ptr<FrozenLinear>& layer, const at::Tensor& input,
                          const at::Tensor& down, const at::Tensor& up);

  [[nodiscard]] const kernels::Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] const kernels::Linear& forward() const { return forward_.linear; }
  [[nodiscard]] const kernels::Linear& backward() const { return backward_.linear; }

 private:
  struct Packed {
    Buffer<float> floats;
    Buffer<std::int8_t> int8;
    Buffer<std::int32_t> pair_excess;
    kernels::Linear linear;

    void pack(const kernels::DenseWeights& source);
  };

  const kernels::Kernel* kernel_;
  Packed forward_;
  Packed backward_;
};

/// input weight' + bias in fp32, with gradients for all three. Both widths must be whole strips.
at::Tensor native_linear(const kernels::FloatOps& ops, const at::Tensor& input,
                         const at::Tensor& weight, const at::Tensor& bias);

/// Sequences laid end to end, and how to attend within each.
struct AttentionPlan : torch::CustomClassHolder {
  const kernels::FloatOps* floats = nullptr;
  std::vector<std::size_t> starts;  ///< Of each sequence, and the end of the last.
  std::size_t heads = 0;            ///< Each must be a whole number of panels wide.
  at::Tensor distance_bias;         ///< Undefined, or a row for each head, as in Weights.
};

at::Tensor native_attention(const c10::intrusive_ptr<AttentionPlan>& plan,
                            const at::Tensor& queries, const at::Tensor& keys,
                            const at::Tensor& values);

}  // namespace askwell::train
