// AMD's cores multiply on two of their four vector pipes. This kernel gives the other two work,
// with Winograd's inner product of 1968, which trades a multiplication for two additions:
//
//   (a0 + b1)(a1 + b0) = a0 b0 + a1 b1 + a0 a1 + b0 b1
//
// The last two terms belong to a row alone and to a column alone, so each is found once and taken
// away. With a0 raised and a1 lowered by kMaxWeight, the two sums fit an unsigned and a signed
// byte. One plain step for each paired one keeps all four pipes equally busy.

#include <array>
#include <numeric>

#include "kernels/avx512.hpp"

namespace askwell::kernels::ASKWELL_TILE_NAMESPACE {
namespace {

constexpr std::size_t kPanels = kPairedColumns / kPanel;

struct Step {
  __m512i panels[kPanels];
};

ASKWELL_AVX512 inline Step load_weights(const Int8Tile& tile, std::size_t k) {
  prefetch_upcoming(tile, k);
  Step step;
  ASKWELL_UNROLL
  for (std::size_t p = 0; p < kPanels; ++p)
    step.panels[p] = _mm512_loadu_si512(tile.panels + (p * tile.depth + k) * kPanel);
  return step;
}

ASKWELL_AVX512 inline __m512i load_inputs(const Int8Tile& tile, std::size_t row, std::size_t k) {
  return _mm512_set1_epi32(load_quad(tile.activations + row * tile.depth + k));
}

ASKWELL_AVX512 inline __m512i add_paired(__m512i sum, __m512i a0, __m512i a1, __m512i b0,
                                         __m512i b1) {
#ifdef ASKWELL_EMULATE_SIMD
  return add_products(sum, _mm512_add_epi8(a0, b1), _mm512_add_epi8(a1, b0));
#else
  // Left to itself, the compiler moves the additions ahead, and runs out of registers.
  __m512i left;
  __m512i right;
  asm("vpaddb %6, %3, %1; vpaddb %5, %4, %2; vpdpbusd %2, %1, %0"
      : "+v"(sum), "=&v"(left), "=&v"(right)
      : "v"(a0), "v"(a1), "v"(b0), "v"(b1));
  return sum;
#endif
}

template <std::size_t Rows>
ASKWELL_AVX512 void multiply(const Int8Tile tile) {
  __m512i sums[Rows * kPanels];
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t p = 0; p < kPanels; ++p) {
      sums[row * kPanels + p] = _mm512_sub_epi32(_mm512_set1_epi32(-tile.scales[row].pair_excess),
                                                 _mm512_loadu_si512(tile.pair_excess + p * kPanel));
    }
  }
  std::size_t k = 0;
  for (; k + kPairGroup <= tile.depth; k += kPairGroup - kStrip) {
    do {
      const Step first = load_weights(tile, k);
      const Step second = load_weights(tile, k + kStrip);
      const Step third = load_weights(tile, k + 2 * kStrip);
      ASKWELL_UNROLL
      for (std::size_t row = 0; row < Rows; ++row) {
        // The plain step goes to another row, so that it need not wait for the paired one.
        const std::size_t other = (row + Rows / 2) % Rows;
        const __m512i a0 = load_inputs(tile, row, k);
        const __m512i a1 = load_inputs(tile, row, k + kStrip);
        const __m512i plain = load_inputs(tile, other, k + 2 * kStrip);
        ASKWELL_UNROLL
        for (std::size_t p = 0; p < kPanels; ++p) {
          __m512i& sum = sums[row * kPanels + p];
          sum = add_paired(sum, a0, a1, first.panels[p], second.panels[p]);
          sums[other * kPanels + p] =
              add_products(sums[other * kPanels + p], plain, third.panels[p]);
        }
      }
      k += 4;
    } while (k % kStrip != 0);
  }
  for (; k < tile.depth; k += 4) {
    const Step weights = load_weights(tile, k);
    ASKWELL_UNROLL
    for (std::size_t row = 0; row < Rows; ++row) {
      ASKWELL_UNROLL
      for (std::size_t p = 0; p < kPanels; ++p) {
        __m512i& sum = sums[row * kPanels + p];
        sum = add_products(sum, load_inputs(tile, row, k), weights.panels[p]);
      }
    }
  }
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t p = 0; p < kPanels; ++p)
      _mm512_storeu_si512(tile.sums + row * kStrip + p * kPanel, sums[row * kPanels + p]);
  }
}

}  // namespace

void multiply_avx512_paired(const Int8Tile& tile) {
  with_constant_rows<kPairedRows>(tile.rows, [&](auto rows) { multiply<rows()>(tile); });
}

ASKWELL_AVX512 std::int32_t pair_inputs_avx512(std::uint8_t* row, std::size_t depth) {
  const __m512i shift = _mm512_set1_epi8(kMaxWeight);
  __m512i excess = _mm512_setzero_si512();
  for (std::size_t k = 0; k + kPairGroup <= depth; k += kPairGroup) {
    const __m512i first = _mm512_add_epi8(_mm512_loadu_si512(row + k), shift);
    const __m512i second = _mm512_sub_epi8(_mm512_loadu_si512(row + k + kStrip), shift);
    _mm512_storeu_si512(row + k, first);
    _mm512_storeu_si512(row + k + kStrip, second);
    excess = add_products(excess, first, second);
  }
  std::array<std::int32_t, kPanel> lanes;
  _mm512_storeu_si512(lanes.data(), excess);
  return std::accumulate(lanes.begin(), lanes.end(), 0);
}

}  // namespace askwell::kernels::ASKWELL_TILE_NAMESPACE
