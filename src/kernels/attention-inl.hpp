// Part of float_ops.cpp: scaled dot-product attention, a few query rows at a time.

/// A minimax fit of 2^x on [-0.5, 0.5], to 3e-6.
inline constexpr std::array kFineExp2 = {0.999999261F, 0.693121808F, 0.240247449F, 0.0559179166F,
                                         0.00957012066F};

/// 2^x for x <= 0. It stops at 2^-60, which keeps slow subnormals out of the products.
template <std::size_t Terms>
HWY_INLINE Vector exp2_negative(Vector x, const std::array<float, Terms>& fit) {
  constexpr int kMantissaBits = 23;
  x = hn::Max(x, splat(-60));
  const Vector rounded = hn::Add(x, splat(kRounder));
  const Vector power = polynomial(hn::Sub(x, hn::Sub(rounded, splat(kRounder))), fit);
  const auto exponent = hn::ShiftLeft<kMantissaBits>(hn::BitCast(kInts, rounded));
  return hn::BitCast(kFloats, hn::Add(hn::BitCast(kInts, power), exponent));
}

HWY_INLINE void transpose_4x4(const float* from, std::size_t from_stride, float* to,
                              std::size_t to_stride) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < 16; ++i)
    to[i % 4 * to_stride + i / 4] = from[i / 4 * from_stride + i % 4];
#else
  const hn::FixedTag<float, 4> quad;
  const auto a = hn::LoadU(quad, from);
  const auto b = hn::LoadU(quad, from + from_stride);
  const auto c = hn::LoadU(quad, from + 2 * from_stride);
  const auto d = hn::LoadU(quad, from + 3 * from_stride);
  const auto ac_low = hn::InterleaveLower(quad, a, c);
  const auto bd_low = hn::InterleaveLower(quad, b, d);
  const auto ac_high = hn::InterleaveUpper(quad, a, c);
  const auto bd_high = hn::InterleaveUpper(quad, b, d);
  hn::StoreU(hn::InterleaveLower(quad, ac_low, bd_low), quad, to);
  hn::StoreU(hn::InterleaveUpper(quad, ac_low, bd_low), quad, to + to_stride);
  hn::StoreU(hn::InterleaveLower(quad, ac_high, bd_high), quad, to + 2 * to_stride);
  hn::StoreU(hn::InterleaveUpper(quad, ac_high, bd_high), quad, to + 3 * to_stride);
#endif
}

/// Columns past the last token keep whatever they held: their scores are overwritten.
inline void transpose_to_strips(const float* rows, std::size_t stride, std::size_t tokens,
                                std::size_t width, float* strips) {
  const std::size_t whole = tokens / 4 * 4;
  for (std::size_t token = 0; token < whole; token += 4) {
    for (std::size_t i = 0; i < width; i += 4)
      transpose_4x4(rows + token * stride + i, stride, strips + fp32_index(i, token, width),
                    kStrip);
  }
  for (std::size_t token = whole; token < tokens; ++token) {
    for (std::size_t i = 0; i < width; ++i)
      strips[fp32_index(i, token, width)] = rows[token * stride + i];
  }
}

/// Transposes the keys into strips, and makes the values contiguous.
inline void pack_head(const AttentionHead& head, float* keys, float* values) {
  const std::size_t width = head.width;
  transpose_to_strips(head.keys, head.input_stride, head.tokens, width, keys);
  for (std::size_t token = 0; token < head.tokens; ++token) {
    for (std::size_t i = 0; i < width; i += kLanes) {
      store(load(head.values + token * head.input_stride + i), values + token * width + i);
    }
  }
}

/// The dot product of each of `rows` rows with each column of `strips`.
template <class Lanes = FloatLanes>
void multiply_by_strips(const float* left, std::size_t stride, std::size_t rows,
                        const float* strips, std::size_t width, std::size_t columns, float* out) {
  for (std::size_t column = 0; column < columns; column += kStrip) {
    multiply<Lanes>({rows, std::min(kStrip, columns - column), width, left, stride,
                     strips + column * width, kStrip, out + column, columns});
  }
}

/// Null, or what is added to each of a query's scores.
HWY_INLINE const float* score_bias(const AttentionHead& head, std::size_t query) {
  return head.distance_bias != nullptr ? head.distance_bias - query : head.key_bias;
}

/// Also makes the scores that fill the last vector count for nothing.
HWY_INLINE Vector bias_and_find_highest(float* scores, std::size_t tokens, float scale,
                                        const float* bias) {
  const std::size_t last = (tokens - 1) / kLanes * kLanes;
  if (bias != nullptr) {
    const Vector unscale = splat(1 / scale);
    for (std::size_t i = 0; i <= last; i += kLanes) {
      store(hn::MulAdd(load(bias + i), unscale, load(scores + i)), scores + i);
    }
  }
  Vector highest =
      hn::IfThenElse(hn::FirstN(kFloats, tokens - last), load(scores + last), splat(-1e30F));
  store(highest, scores + last);
  for (std::size_t i = 0; i < last; i += kLanes) highest = hn::Max(highest, load(scores + i));
  return hn::MaxOfLanes(kFloats, highest);
}

/// Replaces a row of scores by unnormalised weights, and returns their sum.
HWY_INLINE float exponentiate(float* scores, std::size_t tokens, float scale, const float* bias) {
  const Vector factor = splat(scale * std::numbers::log2e_v<float>);
  const Vector shift = hn::Mul(bias_and_find_highest(scores, tokens, scale, bias), factor);
  Vector sum = splat(0);
  for (std::size_t i = 0; i < tokens; i += kLanes) {
    const Vector weight = exp2_negative(hn::MulSub(load(scores + i), factor, shift), kFineExp2);
    store(weight, scores + i);
    sum = hn::Add(sum, weight);
  }
  return hn::GetLane(total(sum));
}

inline void attend(const AttentionHead& head, float* scratch) {
  const std::size_t width = head.width;
  const std::size_t columns = round_up(head.tokens, kPanel);
  float* keys = scratch;
  float* values = keys + padded(head.tokens) * width;
  float* scores = values + padded(head.tokens) * width;
  pack_head(head, keys, values);

  for (std::size_t first = 0; first < head.tokens; first += kAttentionRows) {
    const std::size_t rows = std::min(kAttentionRows, head.tokens - first);
    multiply_by_strips(head.queries + first * head.input_stride, head.input_stride, rows, keys,
                       width, columns, scores);
    std::array<float, kAttentionRows> sums;
    for (std::size_t row = 0; row < rows; ++row) {
      sums[row] = exponentiate(scores + row * columns, head.tokens, head.scale,
                               score_bias(head, first + row));
    }
    float* output = head.output + first * head.output_stride;
    multiply(
        {rows, width, head.tokens, scores, columns, values, width, output, head.output_stride});
    for (std::size_t row = 0; row < rows; ++row, output += head.output_stride) {
      const Vector share = splat(1 / sums[row]);
      for (std::size_t i = 0; i < width; i += kLanes)
        store(hn::Mul(load(output + i), share), output + i);
    }
  }
}
