// Part of float_ops.cpp: the matrix product of 32-bit lanes. `Lanes` says what a lane holds.

struct FloatLanes {
  static HWY_INLINE Vector add_product(Vector a, Vector b, Vector sum) {
    return hn::MulAdd(a, b, sum);
  }
};

/// The most vectors across a tile that leave its sums in registers.
inline constexpr std::size_t kTileVectors = HWY_TARGET == HWY_AVX2 ? 2 : 4;

template <class Lanes, std::size_t Rows, std::size_t Vectors>
HWY_NOINLINE void multiply_tile(const Product& tile, bool accumulate) {
  Vector sums[Rows][Vectors];
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      sums[row][v] = accumulate ? load(tile.c + row * tile.c_stride + v * kLanes) : splat(0);
    }
  }
  std::size_t k = 0;
  do {
    Vector b[Vectors];
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) b[v] = load(tile.b + k * tile.b_stride + v * kLanes);
    ASKWELL_UNROLL
    for (std::size_t row = 0; row < Rows; ++row) {
      const Vector a = splat(tile.a[row * tile.a_stride + k]);
      ASKWELL_UNROLL
      for (std::size_t v = 0; v < Vectors; ++v)
        sums[row][v] = Lanes::add_product(a, b[v], sums[row][v]);
    }
  } while (++k < tile.depth);
  float* const c = tile.c;
  const std::size_t c_stride = tile.c_stride;
  ASKWELL_UNROLL
  for (std::size_t row = 0; row < Rows; ++row) {
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) store(sums[row][v], c + row * c_stride + v * kLanes);
  }
}

/// Covers the columns with tiles of `Vectors`, and what is left with narrower ones.
template <class Lanes, std::size_t Vectors>
void multiply_columns(Product block, bool accumulate) {
  constexpr std::size_t kColumns = Vectors * kLanes;
  const std::size_t tiles = divide_up(block.rows, kTileRows);
  for (; block.columns >= kColumns; block.columns -= kColumns) {
    Product tile = block;
    for (std::size_t left = block.rows, done = 0; left != 0; ++done) {
      // A short last tile is slow, so the last two share their rows evenly.
      const std::size_t rows = done + 2 == tiles ? left - left / 2 : std::min(left, kTileRows);
      with_constant_rows(rows, [&](auto constant) {
        multiply_tile<Lanes, constant(), Vectors>(tile, accumulate);
      });
      tile.a += rows * tile.a_stride;
      tile.c += rows * tile.c_stride;
      left -= rows;
    }
    block.b += kColumns;
    block.c += kColumns;
  }
  if constexpr (kColumns > kPanel) multiply_columns<Lanes, Vectors / 2>(block, accumulate);
}

template <class Lanes = FloatLanes>
void multiply(const Product& product) {
  constexpr std::size_t kDepthInCache = 128;
  for (std::size_t k = 0; k < product.depth; k += kDepthInCache) {
    Product block = product;
    block.depth = std::min(kDepthInCache, product.depth - k);
    block.a += k;
    block.b += k * product.b_stride;
    multiply_columns<Lanes, kTileVectors>(block, product.accumulate || k != 0);
  }
}
