#include <algorithm>
#include <array>

#include "askwell/kernels/kernel.hpp"

namespace askwell::kernels {
namespace {

void sum_int8_strip(const Kernel& kernel, const Linear& linear, const LinearInput& input,
                    std::size_t column, std::int32_t* sums) {
  const std::size_t depth = linear.inputs;
  const std::size_t tiles = divide_up(input.rows, kernel.tile_rows);
  const std::size_t groups = divide_up(input.rows, kernel.row_group);
  const auto start_of = [&](std::size_t tile) {
    return std::min(input.rows, tile * groups / tiles * kernel.row_group);
  };
  for (std::size_t offset = 0; offset < kStrip; offset += kernel.tile_columns) {
    const std::size_t first = column + offset;
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const std::size_t row = start_of(tile);
      // While these weights are reused, the first tiles each fetch one panel of the next ones.
      const std::size_t upcoming = first + kernel.tile_columns + tile * kPanel;
      const bool fetches = tile * kPanel < kernel.tile_columns && upcoming < linear.outputs;
      kernel.multiply_tile({.rows = start_of(tile + 1) - row,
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

RowScale quantize_row(const Kernel& kernel, const Linear& linear, const float* rows,
                      std::size_t row, float* scratch, std::uint8_t* quantized) {
  kernel.floats->rotate(rows + row * linear.inputs, linear.input_gain, linear.input_offset,
                        linear.inputs, scratch);
  const std::size_t within = row % kernel.row_group;
  std::uint8_t* out = quantized + (row - within) * linear.inputs + within * kStrip;
  RowScale scale = kernel.floats->quantize(scratch, linear.inputs, out, kernel.row_group * kStrip);
  if (kernel.pair_inputs != nullptr) scale.pair_excess = kernel.pair_inputs(out, linear.inputs);
  return scale;
}

void apply_strips(const Kernel& kernel, const Linear& linear, const LinearInput& input,
                  Activation activation, std::size_t first, std::size_t last, float* output) {
  alignas(kCacheLine) std::array<std::int32_t, kMaxBlockRows * kStrip> sums;
  static_assert(kMaxBlockRows % kMaxRowGroup == 0);
  if (kernel.before_tiles != nullptr) kernel.before_tiles();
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
  if (kernel.after_tiles != nullptr) kernel.after_tiles();
}

}  // namespace askwell::kernels
