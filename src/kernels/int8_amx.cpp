#include "kernels/amx.hpp"
#include "kernels/int8_tiles.hpp"

namespace askwell::kernels::native {

void multiply_amx(const Int8Tile& tile) {
  constexpr std::size_t kTileBytes = amx::kRows * amx::kRowBytes;
  const std::size_t panel = tile.depth * kPanel;
  const std::int8_t* upcoming = tile.upcoming;
  amx::multiply<amx::Lanes::bytes>(
      {tile.activations, amx::kRowBytes, amx::kRows * tile.depth, kTileBytes},
      {tile.panels, amx::kRowBytes, panel, kTileBytes}, tile.depth / kStrip, tile.rows > amx::kRows,
      tile.sums, kStrip * sizeof(std::int32_t), [&] {
        if (upcoming == nullptr) return;
        ASKWELL_UNROLL
        for (std::size_t line = 0; line < amx::kRows; ++line, upcoming += amx::kRowBytes)
          __builtin_prefetch(upcoming, 0, 2);
      });
}

}  // namespace askwell::kernels::native
