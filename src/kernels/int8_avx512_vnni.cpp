#include "kernels/avx512.hpp"

namespace askwell::kernels::ASKWELL_TILE_NAMESPACE {
namespace {

constexpr std::size_t kPanels = kStrip / kPanel;

template <std::size_t Rows>
ASKWELL_AVX512 void multiply(const Int8Tile tile) {
  const std::size_t depth = tile.depth;
  __m512i sums[Rows * kPanels];
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t p = 0; p < kPanels; ++p) sums[row * kPanels + p] = _mm512_setzero_si512();
  }
  std::size_t k = 0;
  do {
    __m512i weights[kPanels];
    ASKWELL_UNROLL
    for (std::size_t p = 0; p < kPanels; ++p) {
      weights[p] = _mm512_loadu_si512(tile.panels + (p * depth + k) * kPanel);
    }
    prefetch_upcoming(tile, k);
    ASKWELL_UNROLL
    for (std::size_t row = 0; row < Rows; ++row) {
      const __m512i inputs = _mm512_set1_epi32(load_quad(tile.activations + row * depth + k));
      ASKWELL_UNROLL
      for (std::size_t p = 0; p < kPanels; ++p) {
        __m512i& sum = sums[row * kPanels + p];
        sum = add_products(sum, inputs, weights[p]);
      }
    }
    k += 4;
  } while (k < depth);
  std::int32_t* out = tile.sums;
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t p = 0; p < kPanels; ++p) {
      _mm512_storeu_si512(out + row * kStrip + p * kPanel, sums[row * kPanels + p]);
    }
  }
}

}  // namespace

void multiply_avx512_vnni(const Int8Tile& tile) {
  with_constant_rows(tile.rows, [&](auto rows) { multiply<rows()>(tile); });
}

}  // namespace askwell::kernels::ASKWELL_TILE_NAMESPACE
