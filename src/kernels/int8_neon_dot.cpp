// Compiled with the dot product extension, so nothing here may be called before it is detected.
#ifdef ASKWELL_EMULATE_SIMD
#include <simde/arm/neon/dot.h>
#include <simde/arm/neon/dup_n.h>
#include <simde/arm/neon/ld1.h>
#include <simde/arm/neon/reinterpret.h>
#include <simde/arm/neon/st1.h>
#else
#include <arm_neon.h>
#endif

#include "kernels/int8_tiles.hpp"

namespace askwell::kernels::ASKWELL_TILE_NAMESPACE {
namespace {

constexpr std::size_t kLanes = 4;
constexpr std::size_t kVectors = kPanel / kLanes;

/// Activations have seven bits, so the signed instruction reads them rightly.
template <std::size_t Rows>
void multiply(const Int8Tile tile) {
  const std::size_t depth = tile.depth;
  int32x4_t sums[Rows][kVectors];
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) sums[row][v] = vdupq_n_s32(0);
  }
  for (std::size_t k = 0; k < depth; k += 4) {
    int8x16_t weights[kVectors];
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      weights[v] = vld1q_s8(tile.panels + k * kPanel + v * sizeof(int8x16_t));
    }
    prefetch_upcoming(tile, k);
    ASKWELL_UNROLL
    for (std::size_t row = 0; row < Rows; ++row) {
      const int8x16_t inputs =
          vreinterpretq_s8_s32(vdupq_n_s32(load_quad(tile.activations + row * depth + k)));
      ASKWELL_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        sums[row][v] = vdotq_s32(sums[row][v], weights[v], inputs);
      }
    }
  }
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      vst1q_s32(tile.sums + row * kStrip + v * kLanes, sums[row][v]);
    }
  }
}

}  // namespace

void multiply_neon_dot(const Int8Tile& tile) {
  with_constant_rows(tile.rows, [&](auto rows) { multiply<rows()>(tile); });
}

}  // namespace askwell::kernels::ASKWELL_TILE_NAMESPACE
