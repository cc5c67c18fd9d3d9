#ifdef ASKWELL_EMULATE_SIMD
#include <simde/x86/avx2.h>
#else
#include <immintrin.h>
#endif

#include "kernels/int8_tiles.hpp"

// Stops the compiler from reordering a run's additions, which would spill the accumulators.
#ifdef ASKWELL_EMULATE_SIMD
#define ASKWELL_KEEP_IN_REGISTER(vector)
#else
#define ASKWELL_KEEP_IN_REGISTER(vector) asm volatile("" : "+x"(vector))
#endif

namespace askwell::kernels::ASKWELL_TILE_NAMESPACE {
namespace {

/// Sums a run of products in 16 bits and widens once: two instructions a step instead of the usual
/// three. kMaxLaneSum rules out overflow.
template <std::size_t Rows>
ASKWELL_TARGET("avx2")
void multiply(const Int8Tile tile) {
  const std::size_t depth = tile.depth;
  const std::uint8_t* activations = tile.activations;
  const auto* weights = reinterpret_cast<const __m256i*>(tile.panels);
  auto* sums = reinterpret_cast<__m256i*>(tile.sums);
  constexpr std::size_t kRowVectors = kStrip * sizeof(std::int32_t) / sizeof(__m256i);
  ASKWELL_UNROLL
  for (std::size_t i = 0; i < 2 * Rows; ++i) {
    _mm256_store_si256(sums + i / 2 * kRowVectors + i % 2, _mm256_setzero_si256());
  }

  for (std::size_t run = 0; run < depth; run += kRun) {
    __m256i partial[2 * Rows];
    ASKWELL_UNROLL
    for (std::size_t k = 0; k < kRun; k += 4) {
      const __m256i halves[2] = {_mm256_loadu_si256(weights), _mm256_loadu_si256(weights + 1)};
      weights += 2;
      prefetch_upcoming(tile, run + k);
      ASKWELL_UNROLL
      for (std::size_t row = 0; row < Rows; ++row) {
        const __m256i inputs = _mm256_set1_epi32(load_quad(activations + row * depth + run + k));
        ASKWELL_UNROLL
        for (std::size_t half = 0; half < 2; ++half) {
          const __m256i pairs = _mm256_maddubs_epi16(inputs, halves[half]);
          __m256i sum = k == 0 ? pairs : _mm256_add_epi16(partial[2 * row + half], pairs);
          ASKWELL_KEEP_IN_REGISTER(sum);
          partial[2 * row + half] = sum;
        }
      }
    }
    ASKWELL_UNROLL
    for (std::size_t i = 0; i < 2 * Rows; ++i) {
      __m256i* sum = sums + i / 2 * kRowVectors + i % 2;
      const __m256i widened = _mm256_madd_epi16(partial[i], _mm256_set1_epi16(1));
      _mm256_store_si256(sum, _mm256_add_epi32(_mm256_load_si256(sum), widened));
    }
  }
}

}  // namespace

void multiply_avx2(const Int8Tile& tile) {
  with_constant_rows(tile.rows, [&](auto rows) { multiply<rows()>(tile); });
}

}  // namespace askwell::kernels::ASKWELL_TILE_NAMESPACE
