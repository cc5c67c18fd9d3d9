// Part of float_ops.cpp: operations on one row.

/// Independent sums hide the latency of an addition. Padded widths hold a whole number of them.
inline constexpr std::size_t kChains = 4;

HWY_INLINE Vector total(const Vector (&chains)[kChains]) {
  return total(hn::Add(hn::Add(chains[0], chains[1]), hn::Add(chains[2], chains[3])));
}

inline float dot(const float* a, const float* b, std::size_t width) {
  Vector sums[kChains] = {splat(0), splat(0), splat(0), splat(0)};
  std::size_t i = 0;
  for (; i + kChains * kLanes <= width; i += kChains * kLanes) {
    ASKWELL_UNROLL
    for (std::size_t c = 0; c < kChains; ++c) {
      sums[c] = hn::MulAdd(load(a + i + c * kLanes), load(b + i + c * kLanes), sums[c]);
    }
  }
  float sum = hn::GetLane(total(sums));
  for (; i < width; ++i) sum += a[i] * b[i];
  return sum;
}

inline void dot_rows(const float* vector, const std::int8_t* rows, std::size_t width,
                     std::size_t count, float* out) {
  const hn::Rebind<std::int8_t, Floats> bytes;
  for (std::size_t row = 0; row < count; ++row, rows += width) {
    Vector sums[kChains] = {splat(0), splat(0), splat(0), splat(0)};
    for (std::size_t i = 0; i < width; i += kChains * kLanes) {
      ASKWELL_UNROLL
      for (std::size_t c = 0; c < kChains; ++c) {
        const std::size_t at = i + c * kLanes;
        const Vector units =
            hn::ConvertTo(kFloats, hn::PromoteTo(kInts, hn::LoadU(bytes, rows + at)));
        sums[c] = hn::MulAdd(units, load(vector + at), sums[c]);
      }
    }
    out[row] = hn::GetLane(total(sums));
  }
}

inline void blend(const float* row, float share, std::size_t width, float* out) {
  for (std::size_t i = 0; i < width; i += kLanes)
    store(hn::MulAdd(load(row + i), splat(share), hn::Mul(load(out + i), splat(1 - share))),
          out + i);
}

inline void add_and_normalize(float* row, const float* addend, const LayerNorm& norm) {
  const std::size_t width = padded(norm.width);
  const auto count = static_cast<float>(norm.width);
  Vector sums[kChains] = {splat(0), splat(0), splat(0), splat(0)};
  for (std::size_t i = 0; i < width; i += kChains * kLanes) {
    ASKWELL_UNROLL
    for (std::size_t c = 0; c < kChains; ++c) {
      const std::size_t at = i + c * kLanes;
      const Vector value =
          addend != nullptr ? hn::Add(load(row + at), load(addend + at)) : load(row + at);
      store(value, row + at);
      sums[c] = hn::Add(sums[c], value);
    }
  }
  const Vector mean = hn::Div(total(sums), splat(count));
  for (std::size_t i = 0; i < width; i += kLanes) store(hn::Sub(load(row + i), mean), row + i);
  std::fill(row + norm.width, row + width, 0.0F);
  const Vector scale = splat(1 / std::sqrt(dot(row, row, width) / count + norm.epsilon));
  const float* gain = norm.gain;
  const float* bias = norm.bias;
  for (std::size_t i = 0; i < width; i += kLanes) {
    store(hn::MulAdd(hn::Mul(load(row + i), scale), load(gain + i), load(bias + i)), row + i);
  }
}

#if HWY_TARGET != HWY_SCALAR
/// The Hadamard step between lanes that lie `Distance` apart.
template <std::size_t Distance>
HWY_INLINE Vector butterfly(Vector vector) {
  const auto lane = hn::Iota(kInts, 0);
  const auto distance = hn::Set(kInts, Distance);
  const auto upper = hn::RebindMask(kFloats, hn::TestBit(lane, distance));
  const Vector sign = hn::IfThenElse(upper, splat(-1), splat(1));
  if constexpr (Distance == 1) {
    return hn::MulAdd(vector, sign, hn::Shuffle2301(vector));
  } else if constexpr (Distance == 2) {
    return hn::MulAdd(vector, sign, hn::Shuffle1032(vector));
  } else {
    const auto partners = hn::IndicesFromVec(kFloats, hn::Xor(lane, distance));
    return hn::MulAdd(vector, sign, hn::TableLookupLanes(vector, partners));
  }
}
#endif

HWY_INLINE Vector rotate_lanes(Vector vector) {
#if HWY_TARGET != HWY_SCALAR
  vector = butterfly<2>(butterfly<1>(vector));
  if constexpr (kLanes > 4) vector = butterfly<4>(vector);
  if constexpr (kLanes > 8) vector = butterfly<8>(vector);
#endif
  return vector;
}

inline void rotate(const float* row, const float* gain, const float* offset, std::size_t width,
                   float* out) {
  constexpr std::size_t kVectors = kStrip / kLanes;
  constexpr int kLevels = std::countr_zero(kVectors);
  for (std::size_t i = 0; i < width; i += kStrip) {
    Vector strip[kVectors];
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t at = i + v * kLanes;
      strip[v] = rotate_lanes(hn::MulAdd(load(row + at), load(gain + at), load(offset + at)));
    }
    ASKWELL_UNROLL
    for (int level = 0; level < kLevels; ++level) {
      const std::size_t distance = std::size_t{1} << level;
      ASKWELL_UNROLL
      for (std::size_t v = 0; v < kVectors; ++v) {
        if ((v & distance) != 0) continue;
        const Vector sum = hn::Add(strip[v], strip[v | distance]);
        strip[v | distance] = hn::Sub(strip[v], strip[v | distance]);
        strip[v] = sum;
      }
    }
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < kVectors; ++v) store(strip[v], out + i + v * kLanes);
  }
}

inline RowScale quantize(const float* row, std::size_t width, std::uint8_t* out,
                         std::size_t stride) {
  Vector lowest = load(row);
  Vector highest = lowest;
  for (std::size_t i = 0; i < width; i += 2 * kLanes) {
    lowest = hn::Min(lowest, hn::Min(load(row + i), load(row + i + kLanes)));
    highest = hn::Max(highest, hn::Max(load(row + i), load(row + i + kLanes)));
  }
  const float low = hn::GetLane(hn::MinOfLanes(kFloats, lowest));
  const float range = hn::GetLane(hn::MaxOfLanes(kFloats, highest)) - low;
  const float step = std::max(range / kMaxActivation, std::numeric_limits<float>::min());
  const Vector factor = splat(1 / step);
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const hn::RebindToUnsigned<Floats> words;
  for (const float* end = row + width; row < end; row += kStrip, out += stride) {
    ASKWELL_UNROLL
    for (std::size_t i = 0; i < kStrip; i += kLanes) {
      const Vector units = hn::MulAdd(hn::Sub(load(row + i), splat(low)), factor, splat(kRounder));
      hn::StoreU(hn::TruncateTo(bytes, hn::BitCast(words, units)), bytes, out + i);
    }
  }
  return {low, step, 0};
}
