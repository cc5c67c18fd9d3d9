// Part of float_ops.cpp: attention on 16-bit integers. A lane holds two, and x86 multiplies both
// with one instruction, so the layouts and the product are those of floats at half the depth.

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2

struct PairLanes {
  static HWY_INLINE Vector add_product(Vector a, Vector b, Vector sum) {
#if HWY_TARGET == HWY_AVX3
    // These operations run only beside a VNNI kernel. Highway 1.0 lacks the instruction.
    asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
#else
    // With intrinsics, GCC spills the sums.
    Vector products;
    asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0"
        : "+x"(sum.raw), "=&x"(products.raw)
        : "x"(a.raw), "x"(b.raw));
#endif
    return sum;
  }
};

/// As kFineExp2, to 8e-5.
inline constexpr std::array kRoughExp2 = {0.99992807F, 0.69326099F, 0.24261112F, 0.05517166F};
inline constexpr float kLargestHalf = 32767;
/// Rounding in the sum must not lift a lone weight past 15 bits.
inline constexpr float kWeightSum = kLargestHalf - 1;

HWY_INLINE Vector round_to_pair(Vector low, Vector high, Vector factor) {
  const auto round = [&](Vector value) HWY_ATTR {
    return hn::BitCast(kInts, hn::MulAdd(value, factor, splat(kRounder)));
  };
  return hn::BitCast(kFloats,
                     hn::OrAnd(hn::ShiftLeft<16>(round(high)), round(low), hn::Set(kInts, 0xFFFF)));
}

HWY_INLINE Vector load_sums(const float* from) {
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, load(from)));
}

/// What turns the largest magnitude among a head's queries, keys or values into `largest`.
inline float factor_for(const AttentionHead& head, const float* rows, float largest) {
  Vector peaks[2] = {splat(1e-10F), splat(0)};
  for (std::size_t row = 0; row < head.tokens; ++row, rows += head.input_stride) {
    for (std::size_t i = 0; i < head.width; i += 2 * kLanes) {
      peaks[0] = hn::Max(peaks[0], hn::Abs(load(rows + i)));
      peaks[1] = hn::Max(peaks[1], hn::Abs(load(rows + i + kLanes)));
    }
  }
  return largest / hn::GetLane(hn::MaxOfLanes(kFloats, hn::Max(peaks[0], peaks[1])));
}

/// Writes rows of queries or keys at half their width. `pair(low, high)` makes each vector.
template <class Pair>
void pair_channels(const AttentionHead& head, const float* rows, std::size_t count, float* out,
                   Pair pair) {
  for (std::size_t row = 0; row < count; ++row, rows += head.input_stride) {
    for (std::size_t i = 0; i < head.width; i += 2 * kLanes, out += kLanes)
      store(pair(load(rows + i), load(rows + i + kLanes)), out);
  }
}

/// Pairs each token's values with those of the token kLanes after it, as the weights will be.
/// Returns the end of what it wrote.
template <class Pair>
float* pair_values(const AttentionHead& head, float* out, Pair pair) {
  for (std::size_t group = 0; group < head.tokens; group += 2 * kLanes) {
    for (std::size_t token = group; token < std::min(group + kLanes, head.tokens); ++token) {
      const float* low = head.values + token * head.input_stride;
      const bool alone = token + kLanes >= head.tokens;
      for (std::size_t i = 0; i < head.width; i += kLanes, out += kLanes) {
        const Vector high = alone ? splat(0) : load(low + kLanes * head.input_stride + i);
        store(pair(load(low + i), high), out);
      }
    }
  }
  return out;
}

struct ScaledPair {
  float factor;
  HWY_INLINE Vector operator()(Vector low, Vector high) const {
    return round_to_pair(low, high, splat(factor));
  }
};

/// Turns rows of integer scores into pairs of weights that sum to kWeightSum. Each step is done
/// for all rows before the next, so that one row's reduction does not hold up the others.
inline void pair_weights(const AttentionHead& head, std::size_t first, std::size_t rows,
                         float scale, float* scores) {
  const std::size_t tokens = head.tokens;
  const std::size_t columns = round_up(tokens, 2 * kLanes);
  const std::size_t last = columns - 2 * kLanes;
  const Vector factor = splat(scale * std::numbers::log2e_v<float>);
  const Vector lowest = splat(-1e30F);
  const auto inside = [&](std::size_t from)
                          HWY_ATTR { return hn::FirstN(kFloats, std::max(tokens, from) - from); };
  const auto low_tail = inside(last);
  const auto high_tail = inside(last + kLanes);
  std::array<float, kAttentionRows> shifts;
  for (std::size_t row = 0; row < rows; ++row) {
    float* score = scores + row * columns;
    const float* bias = score_bias(head, first + row);
    const auto exponent = [&](std::size_t i) HWY_ATTR {
      const Vector scaled = hn::Mul(load_sums(score + i), factor);
      return bias == nullptr
                 ? scaled
                 : hn::MulAdd(load(bias + i), splat(std::numbers::log2e_v<float>), scaled);
    };
    Vector highest[2] = {hn::IfThenElse(low_tail, exponent(last), lowest),
                         last + kLanes < tokens
                             ? hn::IfThenElse(high_tail, exponent(last + kLanes), lowest)
                             : lowest};
    store(highest[0], score + last);
    store(highest[1], score + last + kLanes);
    for (std::size_t i = 0; i < last; i += 2 * kLanes) {
      ASKWELL_UNROLL
      for (std::size_t v = 0; v < 2; ++v) {
        const Vector value = exponent(i + v * kLanes);
        store(value, score + i + v * kLanes);
        highest[v] = hn::Max(highest[v], value);
      }
    }
    shifts[row] = hn::GetLane(hn::MaxOfLanes(kFloats, hn::Max(highest[0], highest[1])));
  }
  std::array<float, kAttentionRows> shares;
  for (std::size_t row = 0; row < rows; ++row) {
    float* score = scores + row * columns;
    const Vector shift = splat(shifts[row]);
    Vector sum = splat(0);
    for (std::size_t i = 0; i < columns; i += 2 * kLanes) {
      const Vector low = exp2_negative(hn::Sub(load(score + i), shift), kRoughExp2);
      const Vector high = exp2_negative(hn::Sub(load(score + i + kLanes), shift), kRoughExp2);
      store(low, score + i);
      store(high, score + i + kLanes);
      sum = hn::Add(sum, hn::Add(low, high));
    }
    shares[row] = kWeightSum / hn::GetLane(total(sum));
  }
  for (std::size_t row = 0; row < rows; ++row, scores += columns) {
    const Vector share = splat(shares[row]);
    for (std::size_t i = 0; i < columns; i += 2 * kLanes)
      store(round_to_pair(load(scores + i), load(scores + i + kLanes), share), scores + i / 2);
  }
}

inline void attend_quickly(const AttentionHead& head, float* scratch) {
  // Under this, converting costs more than it saves.
  constexpr std::size_t kFewestTokens = 48;
  const std::size_t width = head.width;
  if (head.tokens < kFewestTokens || width % (2 * kLanes) != 0) return attend(head, scratch);
  const std::size_t half = width / 2;
  const std::size_t columns = round_up(head.tokens, 2 * kLanes);
  float* keys = scratch;
  float* values = keys + padded(head.tokens) * half;
  float* queries = values + padded(head.tokens) * half;
  float* scores = queries + padded(head.tokens) * half;
  // No sum of `width` products then passes 31 bits.
  const float largest = 46'000 / std::sqrt(static_cast<float>(width));
  const ScaledPair of_keys{factor_for(head, head.keys, largest)};
  pair_channels(head, head.keys, head.tokens, values, of_keys);
  transpose_to_strips(values, half, head.tokens, half, keys);
  const ScaledPair of_values{factor_for(head, head.values, kLargestHalf)};
  const auto token_pairs =
      static_cast<std::size_t>(pair_values(head, values, of_values) - values) / width;
  const ScaledPair of_queries{factor_for(head, head.queries, largest)};
  pair_channels(head, head.queries, head.tokens, queries, of_queries);
  const Vector unscale = splat(1 / (of_values.factor * kWeightSum));
  const float scale = head.scale / of_keys.factor / of_queries.factor;

  for (std::size_t first = 0; first < head.tokens; first += kAttentionRows) {
    const std::size_t rows = std::min(kAttentionRows, head.tokens - first);
    multiply_by_strips<PairLanes>(queries + first * half, half, rows, keys, half, columns, scores);
    pair_weights(head, first, rows, scale, scores);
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
