#include <algorithm>
#include <array>

#include "kernels/int8_tiles.hpp"

namespace askwell::kernels {

/// Shaped for the compiler's vectoriser: 16-bit lanes, which kMaxLaneSum keeps from overflowing.
void multiply_portable(const Int8Tile& tile) {
  constexpr std::size_t kSteps = kRun / 4;
  constexpr std::size_t kLanes = 4 * kPanel;
  for (std::size_t row = 0; row < tile.rows; ++row)
    std::fill_n(tile.sums + row * kStrip, kPanel, 0);
  for (std::size_t run = 0; run < tile.depth; run += kRun) {
    // Widened and transposed once, for all the rows.
    std::array<std::array<std::int16_t, kPanel>, kRun> weights;
    for (std::size_t step = 0; step < kSteps; ++step) {
      const std::int8_t* packed = tile.panels + run * kPanel + step * kLanes;
      for (std::size_t column = 0; column < kPanel; ++column) {
        for (std::size_t k = 0; k < 4; ++k)
          weights[4 * step + k][column] = std::int16_t{packed[4 * column + k]};
      }
    }
    for (std::size_t row = 0; row < tile.rows; ++row) {
      const std::uint8_t* inputs = tile.activations + row * tile.depth + run;
      std::array<std::int16_t, kPanel> low{};
      std::array<std::int16_t, kPanel> high{};
      for (std::size_t k = 0; k < kRun; k += 4) {
        _Pragma("GCC unroll 1") for (std::size_t c = 0; c < kPanel; ++c) {
          low[c] = static_cast<std::int16_t>(low[c] + inputs[k] * weights[k][c] +
                                             inputs[k + 1] * weights[k + 1][c]);
          high[c] = static_cast<std::int16_t>(high[c] + inputs[k + 2] * weights[k + 2][c] +
                                              inputs[k + 3] * weights[k + 3][c]);
        }
      }
      for (std::size_t c = 0; c < kPanel; ++c) tile.sums[row * kStrip + c] += low[c] + high[c];
    }
  }
}

}  // namespace askwell::kernels
