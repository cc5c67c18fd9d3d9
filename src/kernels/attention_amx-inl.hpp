// Part of float_ops.cpp: attention on the matrix unit, in the layouts of attention_pairs-inl.hpp.
// Its pairs are of bfloat16, the upper halves of floats, so they need no common factor.

#if HWY_TARGET == HWY_AVX3

HWY_INLINE Vector bfloat_pair(Vector low, Vector high) {
  const hn::RebindToUnsigned<Floats> words;
  const auto round = [&](Vector value) HWY_ATTR {
    return hn::Add(hn::BitCast(words, value), hn::Set(words, 0x8000));
  };
  return hn::BitCast(
      kFloats, hn::OrAnd(hn::ShiftRight<16>(round(low)), round(high), hn::Set(words, 0xFFFF0000)));
}

/// Turns rows of scores into pairs of unnormalised weights, and writes one over each row's sum.
inline void bfloat_weights(const AttentionHead& head, std::size_t first, std::size_t rows,
                           float* scores, float* shares) {
  const std::size_t columns = round_up(head.tokens, 2 * kLanes);
  const Vector factor = splat(head.scale * std::numbers::log2e_v<float>);
  for (std::size_t row = 0; row < rows; ++row) {
    shares[row] = hn::GetLane(bias_and_find_highest(scores + row * columns, head.tokens, head.scale,
                                                    score_bias(head, first + row)));
  }
  for (std::size_t row = 0; row < rows; ++row, scores += columns) {
    const Vector shift = hn::Mul(splat(shares[row]), factor);
    const auto weight = [&](std::size_t i) HWY_ATTR {
      return exp2_negative(hn::MulSub(load(scores + i), factor, shift), kRoughExp2);
    };
    Vector sum = splat(0);
    for (std::size_t i = 0; i < columns; i += 2 * kLanes) {
      const Vector low = weight(i);
      const Vector high = i + kLanes < head.tokens ? weight(i + kLanes) : splat(0);
      store(bfloat_pair(low, high), scores + i / 2);
      sum = hn::Add(sum, hn::Add(low, high));
    }
    shares[row] = 1 / hn::GetLane(total(sum));
  }
}

/// 32 columns of a product. It reads and writes whole tiles, whatever `rows` is.
HWY_INLINE void multiply_bfloats(const Product& product) {
  constexpr std::size_t kBytes = sizeof(float);
  amx::multiply<amx::Lanes::bfloat_pairs>(
      {product.a, product.a_stride * kBytes, amx::kRows * product.a_stride * kBytes,
       amx::kRowBytes},
      {product.b, product.b_stride * kBytes, amx::kRowBytes, kLanes * product.b_stride * kBytes},
      product.depth / kLanes, product.rows > amx::kRows, product.c, product.c_stride * kBytes,
      [] {});
}

inline void attend_on_tiles(const AttentionHead& head, float* scratch) {
  constexpr std::size_t kBlock = 2 * amx::kRows;
  static_assert(kBlock <= kMaxAttentionRows);
  const std::size_t width = head.width;
  // With a single tile of tokens, converting costs what it saves.
  if (head.tokens <= amx::kRows || width % kBlock != 0) return attend(head, scratch);
  const std::size_t half = width / 2;
  const std::size_t columns = round_up(head.tokens, kBlock);
  float* keys = scratch;
  float* values = keys + padded(head.tokens) * half;
  float* queries = values + padded(head.tokens) * half;
  float* sums = queries + kBlock * half;
  float* scores = sums + kBlock * width;
  const auto pair = [](Vector low, Vector high) HWY_ATTR { return bfloat_pair(low, high); };
  pair_channels(head, head.keys, head.tokens, values, pair);
  transpose_to_strips(values, half, head.tokens, half, keys);
  // The weights of missing tokens are zero, but zero times a stray infinity would not be.
  std::fill(pair_values(head, values, pair), values + columns * half, 0.0F);

  amx::claim_tiles();
  for (std::size_t first = 0; first < head.tokens; first += kBlock) {
    const std::size_t rows = std::min(kBlock, head.tokens - first);
    pair_channels(head, head.queries + first * head.input_stride, rows, queries, pair);
    for (std::size_t i = 0; i < columns; i += kBlock) {
      multiply_bfloats({rows, kBlock, half, queries, half, keys + fp32_index(0, i, half), kStrip,
                        scores + i, columns});
    }
    std::array<float, kBlock> shares;
    bfloat_weights(head, first, rows, scores, shares.data());
    for (std::size_t i = 0; i < width; i += kBlock) {
      multiply_bfloats(
          {rows, kBlock, columns / 2, scores, columns, values + i, width, sums + i, width});
    }
    for (std::size_t row = 0; row < rows; ++row) {
      float* output = head.output + (first + row) * head.output_stride;
      for (std::size_t i = 0; i < width; i += kLanes)
        store(hn::Mul(load(sums + row * width + i), splat(shares[row])), output + i);
    }
  }
  amx::release_tiles();
}

#endif
