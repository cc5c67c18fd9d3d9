// Part of float_ops.cpp: attention on 16-bit integers. A lane holds two, and x86 multiplies both
// with one instruction, so the layouts and the product are those of floats at half the depth.

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2

struct PairLanes {
  static HWY_INLINE Vector add_product(Vector a, Vector b, Vector sum) {
#if HWY_TARGET == HWY_AVX3
    // These operations run only beside a VNNI kernel. Highway 1.0 lacks the instruction.
    asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
#else
    const hn::Vec<Ints> products{
        _mm256_madd_epi16(hn::BitCast(kInts, a).raw, hn::BitCast(kInts, b).raw)};
    return hn::BitCast(kFloats, hn::Add(hn::BitCast(kInts, sum), products));
#endif
  }
};

inline constexpr float kLargestHalf = 32767;

HWY_INLINE Vector round_to_pair(Vector low, Vector high, Vector factor) {
  const auto round = [&](Vector value) HWY_ATTR {
    return hn::BitCast(kInts, hn::MulAdd(value, factor, splat(kRounder)));
  };
  return hn::BitCast(
      kFloats, hn::Or(hn::And(round(low), hn::Set(kInts, 0xFFFF)), hn::ShiftLeft<16>(round(high))));
}

HWY_INLINE Vector load_sums(const float* from) {
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, load(from)));
}

/// What turns the largest magnitude among some of a head's rows into `largest`.
inline float factor_for(const AttentionHead& head, const float* rows, std::size_t count,
                        float largest) {
  Vector peaks[2] = {splat(1e-10F), splat(0)};
  for (std::size_t row = 0; row < count; ++row, rows += head.input_stride) {
    for (std::size_t i = 0; i < head.width; i += 2 * kLanes) {
      peaks[0] = hn::Max(peaks[0], hn::Abs(load(rows + i)));
      peaks[1] = hn::Max(peaks[1], hn::Abs(load(rows + i + kLanes)));
    }
  }
  return largest / hn::GetLane(hn::MaxOfLanes(kFloats, hn::Max(peaks[0], peaks[1])));
}

/// Writes rows of queries or keys at half their width, and returns the factor that they took.
inline float pair_channels(const AttentionHead& head, const float* rows, std::size_t count,
                           float* out) {
  // No sum of `width` products then passes 31 bits.
  const float largest = 46'000 / std::sqrt(static_cast<float>(head.width));
  const float factor = factor_for(head, rows, count, largest);
  for (std::size_t row = 0; row < count; ++row, rows += head.input_stride) {
    for (std::size_t i = 0; i < head.width; i += 2 * kLanes, out += kLanes)
      store(round_to_pair(load(rows + i), load(rows + i + kLanes), splat(factor)), out);
  }
  return factor;
}

/// Pairs each token's values with those of the token kLanes after it, as the weights will be.
/// Returns the factor that they took.
inline float pair_values(const AttentionHead& head, float* out) {
  const float factor = factor_for(head, head.values, head.tokens, kLargestHalf);
  for (std::size_t group = 0; group < head.tokens; group += 2 * kLanes) {
    for (std::size_t token = group; token < std::min(group + kLanes, head.tokens); ++token) {
      const float* low = head.values + token * head.input_stride;
      const bool alone = token + kLanes >= head.tokens;
      for (std::size_t i = 0; i < head.width; i += kLanes, out += kLanes) {
        const Vector high = alone ? splat(0) : load(low + kLanes * head.input_stride + i);
        store(round_to_pair(load(low + i), high, splat(factor)), out);
      }
    }
  }
  return factor;
}

/// Turns a row of integer scores into pairs of weights that sum to kLargestHalf.
HWY_INLINE void pair_weights(float* scores, std::size_t tokens, float scale, const float* bias) {
  for (std::size_t i = 0; i < tokens; i += kLanes) store(load_sums(scores + i), scores + i);
  // Rounding in the sum must not lift a lone weight past 15 bits.
  const Vector factor = splat((kLargestHalf - 1) / exponentiate(scores, tokens, scale, bias));
  for (std::size_t i = 0; i < tokens; i += 2 * kLanes) {
    const Vector high = i + kLanes < tokens ? load(scores + i + kLanes) : splat(0);
    store(round_to_pair(load(scores + i), high, factor), scores + i / 2);
  }
}

inline void attend_quickly(const AttentionHead& head, float* scratch) {
  // Under this, converting costs more than it saves.
  constexpr std::size_t kFewestTokens = 48;
  const std::size_t width = head.width;
  if (head.tokens < kFewestTokens || width % (2 * kLanes) != 0) return attend(head, scratch);
  const std::size_t half = width / 2;
  const std::size_t columns = round_up(head.tokens, kPanel);
  const std::size_t token_pairs =
      head.tokens / (2 * kLanes) * kLanes + std::min(head.tokens % (2 * kLanes), kLanes);
  float* keys = scratch;
  float* values = keys + padded(head.tokens) * half;
  float* queries = values + padded(head.tokens) * half;
  float* scores = queries + padded(head.tokens) * half;
  const float key_factor = pair_channels(head, head.keys, head.tokens, values);
  transpose_to_strips(values, half, head.tokens, half, keys);
  const Vector unscale = splat(1 / (pair_values(head, values) * (kLargestHalf - 1)));
  const float scale =
      head.scale / key_factor / pair_channels(head, head.queries, head.tokens, queries);

  for (std::size_t first = 0; first < head.tokens; first += kAttentionRows) {
    const std::size_t rows = std::min(kAttentionRows, head.tokens - first);
    multiply_by_strips<PairLanes>(queries + first * half, half, rows, keys, half, columns, scores);
    for (std::size_t row = 0; row < rows; ++row)
      pair_weights(scores + row * columns, head.tokens, scale, distance_bias(head, first + row));
    float* output = head.output + first * head.output_stride;
    multiply<PairLanes>(
        {rows, width, token_pairs, scores, columns, values, width, output, head.output_stride});
    for (std::size_t row = 0; row < rows; ++row, output += head.output_stride) {
      for (std::size_t i = 0; i < width; i += kLanes)
        store(hn::Mul(load_sums(output + i), unscale), output + i);
    }
  }
}

#else
inline void attend_quickly(const AttentionHead& head, float* scratch) { attend(head, scratch); }
#endif
