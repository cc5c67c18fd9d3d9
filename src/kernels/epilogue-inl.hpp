// Part of float_ops.cpp: scales, bias and activation, applied while a strip is still in cache.

/// GELU(x) = max(x, 0) - |x| Q(|x|), where Q is the normal distribution's tail. The 16th root of Q
/// is nearly a polynomial, so this needs no exponential or division and is right to 2e-6.
template <std::size_t Terms>
HWY_INLINE Vector gelu(Vector x, const std::array<float, Terms>& root_of_tail) {
  const Vector magnitude = hn::Min(hn::Abs(x), splat(6));
  Vector tail = polynomial(magnitude, root_of_tail);
  ASKWELL_UNROLL
  for (int squaring = 0; squaring < 4; ++squaring) tail = hn::Mul(tail, tail);
  return hn::NegMulAdd(magnitude, tail, hn::Max(x, splat(0)));
}

template <Activation Kind>
HWY_INLINE Vector activate(Vector x) {
  // Minimax fits on [0, 6].
  constexpr std::array kExact = {0.957604825F,   -0.0477747023F,  -0.0177773237F,
                                 -0.0013876874F, 0.000689069275F, -4.50987536e-05F};
  constexpr std::array kTanh = {0.957606435F,   -0.0478057228F,   -0.0176152531F, -0.00170046545F,
                                0.00108352304F, -0.000226345845F, 2.02323608e-05F};
  if constexpr (Kind == Activation::gelu) return gelu(x, kExact);
  if constexpr (Kind == Activation::gelu_tanh) return gelu(x, kTanh);
  if constexpr (Kind == Activation::relu) return hn::Max(x, splat(0));
  return x;
}

/// Within 1e-3 of either kind, which is far below int8's noise, with fewer multiplications.
HWY_INLINE Vector rough_gelu(Vector x) {
  constexpr std::array kFourthRootOfTail = {0.8420863F, -0.1710751F, -0.0523918F, 0.0122651F};
  const Vector magnitude = hn::Min(hn::Abs(x), splat(3.9791686F));
  const Vector root = polynomial(magnitude, kFourthRootOfTail);
  const Vector square = hn::Mul(root, root);
  return hn::NegMulAdd(magnitude, hn::Mul(square, square), hn::Max(x, splat(0)));
}

template <Activation Kind>
void finish_int8_rows(const Linear linear, std::size_t column, const LinearInput input,
                      const std::int32_t* sums, float* out) {
  Vector steps[kTileVectors];
  Vector weight_sums[kTileVectors];
  Vector biases[kTileVectors];
  ASKWELL_UNROLL
  for (std::size_t v = 0; v < kTileVectors; ++v) {
    steps[v] = load(linear.weight_step + column + v * kLanes);
    weight_sums[v] = load(linear.weight_sum + column + v * kLanes);
    biases[v] = load(linear.bias + column + v * kLanes);
  }
  for (std::size_t row = 0; row < input.rows; ++row, out += linear.outputs, sums += kStrip) {
    const Vector low = splat(input.scales[row].low);
    const Vector step = splat(input.scales[row].step);
    ASKWELL_UNROLL
    for (std::size_t v = 0; v < kTileVectors; ++v) {
      const Vector sum = hn::ConvertTo(kFloats, hn::Load(kInts, sums + v * kLanes));
      const Vector value =
          hn::MulAdd(sum, hn::Mul(step, steps[v]), hn::MulAdd(low, weight_sums[v], biases[v]));
      constexpr bool kGelu = Kind == Activation::gelu || Kind == Activation::gelu_tanh;
      store(kGelu ? rough_gelu(value) : activate<Kind>(value), out + column + v * kLanes);
    }
  }
}

template <Activation Kind>
void finish_rows(const Linear& linear, std::size_t column, const LinearInput& input,
                 const std::int32_t* sums, float* out) {
  if (sums != nullptr) {
    for (std::size_t i = 0; i < kStrip; i += kTileVectors * kLanes)
      finish_int8_rows<Kind>(linear, column + i, input, sums + i, out);
    return;
  }
  for (std::size_t row = 0; row < input.rows; ++row, out += linear.outputs) {
    for (std::size_t i = column; i < column + kStrip; i += kLanes)
      store(activate<Kind>(hn::Add(load(out + i), load(linear.bias + i))), out + i);
  }
}

inline void finish_strip(const Linear& linear, std::size_t column, const LinearInput& input,
                         const std::int32_t* sums, Activation activation, float* out) {
  switch (activation) {
    case Activation::none:
      return finish_rows<Activation::none>(linear, column, input, sums, out);
    case Activation::gelu:
      return finish_rows<Activation::gelu>(linear, column, input, sums, out);
    case Activation::gelu_tanh:
      return finish_rows<Activation::gelu_tanh>(linear, column, input, sums, out);
    case Activation::relu:
      return finish_rows<Activation::relu>(linear, column, input, sums, out);
  }
}
