#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "askwell/kernels/kernel.hpp"

// The tests compile the micro-kernels a second time on SIMDe, to run them on any CPU.
#ifdef ASKWELL_EMULATE_SIMD
#define ASKWELL_TILE_NAMESPACE emulated
#define ASKWELL_TARGET(features)
#define ASKWELL_UNROLL
#else
#define ASKWELL_TILE_NAMESPACE native
#define ASKWELL_TARGET(features) __attribute__((target(features)))
// Accumulators stay in registers only if the loops over them are unrolled.
#define ASKWELL_UNROLL _Pragma("GCC unroll 16")
#endif

namespace askwell::kernels {

inline constexpr std::size_t kPairedRows = 10;
inline constexpr std::size_t kPairedColumns = 2 * kPanel;

namespace ASKWELL_TILE_NAMESPACE {
void multiply_amx(const Int8Tile& tile);            // 32 rows by 32 columns
void multiply_avx512_paired(const Int8Tile& tile);  // kPairedRows by kPairedColumns
std::int32_t pair_inputs_avx512(std::uint8_t* row, std::size_t depth);
void multiply_avx512_vnni(const Int8Tile& tile);  // kStrip columns
void multiply_avx_vnni(const Int8Tile& tile);     // kPanel columns, as are the rest
void multiply_avx2(const Int8Tile& tile);
void multiply_neon_dot(const Int8Tile& tile);
}  // namespace ASKWELL_TILE_NAMESPACE
void multiply_portable(const Int8Tile& tile);

/// Calls `action` with `rows`, from 1 to `Rows`, as a compile-time constant.
template <std::size_t Rows = kTileRows, class Action>
void with_constant_rows(std::size_t rows, const Action& action) {
  if (rows == Rows) {
    action(std::integral_constant<std::size_t, Rows>{});
  } else if constexpr (Rows > 1) {
    with_constant_rows<Rows - 1>(rows, action);
  }
}

inline std::int32_t load_quad(const std::uint8_t* bytes) {
  std::int32_t quad = 0;
  std::memcpy(&quad, bytes, sizeof quad);
  return quad;
}

/// Fetches to the second-level cache what lies `input` deep in the upcoming panel.
inline void prefetch_upcoming(const Int8Tile& tile, std::size_t input) {
  if (tile.upcoming != nullptr) __builtin_prefetch(tile.upcoming + input * kPanel, 0, 2);
}

}  // namespace askwell::kernels
