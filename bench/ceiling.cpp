// Prints what each int8 micro-kernel reaches on one core with everything in the first cache, as a
// JSON object a line. No pass of an encoder can be faster than that.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "askwell/kernels/kernel.hpp"

namespace {

using namespace askwell;
using namespace askwell::kernels;

template <class T>
Buffer<T> filled(std::size_t count, T value) {
  Buffer<T> buffer;
  std::fill_n(buffer.reserve(count), count, value);
  return buffer;
}

double best_gops(const Kernel& kernel) {
  constexpr std::size_t kWeightBytes = 24 << 10;
  constexpr int kCalls = 1000;
  const std::size_t rows = kernel.tile_rows;
  const std::size_t depth = kWeightBytes / kernel.tile_columns;
  const auto activations = filled<std::uint8_t>(rows * depth, 3);
  const auto weights = filled<std::int8_t>(kWeightBytes, 5);
  const auto excess = filled<std::int32_t>(kStrip, 0);
  auto sums = filled<std::int32_t>(rows * kStrip, 0);
  const std::vector<RowScale> scales(rows);
  const Int8Tile tile{rows,        depth,   activations.data(), weights.data(),
                      sums.data(), nullptr, scales.data(),      excess.data()};
  double best = 0;
  if (kernel.before_tiles != nullptr) kernel.before_tiles();
  for (int round = 0; round < 200; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < kCalls; ++call) kernel.multiply_tile(tile);
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, static_cast<double>(2 * rows * kWeightBytes) * kCalls / taken.count());
  }
  if (kernel.after_tiles != nullptr) kernel.after_tiles();
  return best;
}

}  // namespace

int main() {
  try {
    for (const Kernel& kernel : all_kernels()) {
      if (kernel.supported)
        fmt::print("{{\"kernel\": \"{}\", \"gops\": {:.0f}}}\n", kernel.name, best_gops(kernel));
    }
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
