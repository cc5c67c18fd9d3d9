#ifdef ASKWELL_EMULATE_SIMD
#include <simde/x86/avx2.h>
#include <simde/x86/avx512/dpbusd.h>
#else
#include <immintrin.h>
#endif

#include "kernels/int8_tiles.hpp"

namespace askwell::kernels::ASKWELL_TILE_NAMESPACE {
namespace {

ASKWELL_TARGET("avx2")
inline __m256i add_products(__m256i sum, __m256i inputs, __m256i weights) {
#ifdef ASKWELL_EMULATE_SIMD
  return simde_mm256_dpbusd_epi32(sum, inputs, weights);
#else
  // Without the prefix, the assembler picks AVX-512's encoding of the same instruction.
  asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum) : "x"(inputs), "x"(weights));
  return sum;
#endif
}

template <std::size_t Rows>
ASKWELL_TARGET("avx2")
void multiply(const Int8Tile tile) {
  __m256i sums[2 * Rows];
  ASKWELL_UNROLL
  for (std::size_t i = 0; i < 2 * Rows; ++i) sums[i] = _mm256_setzero_si256();
  const auto* weights = reinterpret_cast<const __m256i*>(tile.panels);
  std::size_t k = 0;
  do {
    const __m256i halves[2] = {_mm256_loadu_si256(weights), _mm256_loadu_si256(weights + 1)};
    weights += 2;
    prefetch_upcoming(tile, k);
    ASKWELL_UNROLL
    for (std::size_t i = 0; i < 2 * Rows; ++i) {
      const __m256i inputs =
          _mm256_set1_epi32(load_quad(tile.activations + i / 2 * tile.depth + k));
      sums[i] = add_products(sums[i], inputs, halves[i % 2]);
    }
    k += 4;
  } while (k < tile.depth);
  ASKWELL_UNROLL
  for (std::size_t i = 0; i < 2 * Rows; ++i)
    _mm256_store_si256(reinterpret_cast<__m256i*>(tile.sums + i / 2 * kStrip) + i % 2, sums[i]);
}

}  // namespace

void multiply_avx_vnni(const Int8Tile& tile) {
  with_constant_rows(tile.rows, [&](auto rows) { multiply<rows()>(tile); });
}

}  // namespace askwell::kernels::ASKWELL_TILE_NAMESPACE
