#include <algorithm>
#include <array>

#include "askwell/kernels/kernel.hpp"

namespace askwell::kernels {
namespace {

void sum_int8_strip(const Kernel& kernel, const Linear& linear, const LinearInput& input,
                    std::size_t column, std::int32_t* sums) {
  const std::size_t depth = linear.inputs;
  const std::size_t tiles = divide_up(input.rows, kernel.tile_rows);
  for (std::size_t offset = 0; offset < kStrip; offset += kernel.tile_columns) {
    const std::size_t first = column + offset;
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const std::size_t row = tile * input.rows / tiles;
      // While these weights are reused, the first tiles each fetch one panel of the next ones.
      const std::size_t upcoming = first + kernel.tile_columns + tile * kPanel;
      const bool fetches = tile * kPanel < kernel.tile_columns && upcoming < linear.outputs;
      kernel.multiply_tile({.rows = (tile + 1) * input.rows / tiles - row,
                            .depth = depth,
                            .activations = input.quantized + row * depth,
                            .panels = linear.int8 + first * depth,
                            .sums = sums + row * kStrip + offset,
                            .upcoming = fetches ? linear.int8 + upcoming * depth : nullptr,
                            .scales = input.scales + row,
                            .pair_excess = linear.pair_excess + first});
    }
  }
}

}  // namespace

RowScale quantize_row(const Kernel& kernel, const Linear& linear, const float* row, float* scratch,
                      std::uint8_t* out) {
  kernel.floats->rotate(row, linear.input_gain, linear.input_offset, linear.inputs, scratch);
  RowScale scale = kernel.floats->quantize(scratch, linear.inputs, out);
  if (kernel.pair_inputs != nullptr) scale.pair_excess = kernel.pair_inputs(out, linear.inputs);
  return scale;
}

void apply_strips(const Kernel& kernel, const Linear& linear, const LinearInput& input,
                  Activation activation, std::size_t first, std::size_t last, float* output) {
  alignas(kCacheLine) std::array<std::int32_t, kMaxBlockRows * kStrip> sums;
  for (std::size_t column = first * kStrip; column < last * kStrip; column += kStrip) {
    if (linear.int8 != nullptr) {
      sum_int8_strip(kernel, linear, input, column, sums.data());
      kernel.floats->finish_strip(linear, column, input, sums.data(), activation, output);
    } else {
      kernel.floats->multiply({input.rows, kStrip, linear.inputs, input.values, linear.inputs,
                               linear.fp32 + column * linear.inputs, kStrip, output + column,
                               linear.outputs});
      kernel.floats->finish_strip(linear, column, input, nullptr, activation, output);
    }
  }
}

}  // namespace askwell::kernels
