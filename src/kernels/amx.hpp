#pragma once

// Intel's matrix unit: eight tile registers of 16 rows by 64 bytes. It is written as assembly,
// since GCC's intrinsics do not tell the compiler which memory they read and write.

#include <array>
#include <cstddef>
#include <cstdint>

namespace askwell::kernels::amx {

inline constexpr std::size_t kRows = 16;
inline constexpr std::size_t kRowBytes = 64;

/// A host may shape the tiles otherwise between calls, so each piece of work claims them afresh.
inline void claim_tiles() {
  struct alignas(kRowBytes) Shapes {
    std::array<std::uint8_t, 16> palette{1};
    std::array<std::uint16_t, 16> bytes{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
  };
  static constexpr Shapes kShapes;
  asm volatile("ldtilecfg %0" : : "m"(kShapes));
}

/// Spares the system from saving them, and lets the core sleep deeply.
inline void release_tiles() { asm volatile("tilerelease"); }

/// Rows of memory. A tile's second half, right or below, lies `second` bytes on.
struct Operand {
  const void* first;
  std::size_t stride, second;
  std::size_t step;  ///< From one depth of a tile to the next.
};

/// What is read once should not push the rest out of the first cache.
template <int Tile, bool Once>
inline void load_tile(const char* rows, std::size_t stride) {
  if constexpr (Once) {  // NOLINT(bugprone-branch-clone): it cannot read assembly.
    asm volatile("tileloaddt1 (%0,%1,1), %%tmm%c2"
                 :
                 : "r"(rows), "r"(stride), "i"(Tile)
                 : "memory");
  } else {
    asm volatile("tileloadd (%0,%1,1), %%tmm%c2" : : "r"(rows), "r"(stride), "i"(Tile) : "memory");
  }
}

template <int Tile>
inline void store_tile(void* rows, std::size_t stride) {
  asm volatile("tilestored %%tmm%c2, (%0,%1,1)" : : "r"(rows), "r"(stride), "i"(Tile) : "memory");
}

enum class Lanes { bytes, bfloat_pairs };

template <Lanes Kind, int Sum, int Left, int Right>
inline void add_products() {
  if constexpr (Kind == Lanes::bytes) {  // NOLINT(bugprone-branch-clone)
    asm volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sum), "i"(Left), "i"(Right));
  } else {
    asm volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(Sum), "i"(Left), "i"(Right));
  }
}

/// Writes 32 columns of 32 rows, or of 16 unless `tall`. `each_step()` runs beside the products.
template <Lanes Kind, class EachStep>
inline void multiply(const Operand& left, const Operand& right, std::size_t steps, bool tall,
                     void* sums, std::size_t stride, const EachStep& each_step) {
  // A layer keeps its weights, on the right, in the first cache. Attention keeps its left side.
  constexpr bool kWeights = Kind == Lanes::bytes;
  asm volatile("tilezero %tmm0; tilezero %tmm1; tilezero %tmm2; tilezero %tmm3");
  const auto* a = static_cast<const char*>(left.first);
  const auto* b = static_cast<const char*>(right.first);
  for (; steps != 0; --steps, a += left.step, b += right.step) {
    load_tile<6, !kWeights>(b, right.stride);
    load_tile<4, kWeights>(a, left.stride);
    add_products<Kind, 0, 4, 6>();
    load_tile<7, !kWeights>(b + right.second, right.stride);
    add_products<Kind, 1, 4, 7>();
    if (tall) {
      load_tile<5, kWeights>(a + left.second, left.stride);
      add_products<Kind, 2, 5, 6>();
      add_products<Kind, 3, 5, 7>();
    }
    each_step();
  }
  auto* out = static_cast<char*>(sums);
  store_tile<0>(out, stride);
  store_tile<1>(out + kRowBytes, stride);
  if (!tall) return;
  store_tile<2>(out + kRows * stride, stride);
  store_tile<3>(out + kRows * stride + kRowBytes, stride);
}

}  // namespace askwell::kernels::amx
