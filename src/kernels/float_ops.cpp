// Highway compiles this file once for each instruction set.
#ifndef ASKWELL_FLOAT_TARGETS_CHOSEN
#define ASKWELL_FLOAT_TARGETS_CHOSEN
#ifdef __x86_64__
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#else
// Scalable vectors cannot be kept in arrays.
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#endif

#include "kernels/float_ops.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "kernels/int8_tiles.hpp"
#ifdef __x86_64__
#include "kernels/amx.hpp"
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/float_ops.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace askwell::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr Ints kInts;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Vector load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Vector vector, float* to) { hn::StoreU(vector, kFloats, to); }
HWY_INLINE Vector splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Vector total(Vector vector) { return hn::SumOfLanes(kFloats, vector); }

template <std::size_t Terms>
HWY_INLINE Vector polynomial(Vector x, const std::array<float, Terms>& rising) {
  Vector sum = splat(rising[Terms - 1]);
  ASKWELL_UNROLL
  for (std::size_t i = 2; i <= Terms; ++i) sum = hn::MulAdd(sum, x, splat(rising[Terms - i]));
  return sum;
}

/// Adding it to a small float leaves the nearest integer in the low bits.
constexpr float kRounder = 0x1.8p23F;

// clang-format off
#include "kernels/multiply-inl.hpp"
#include "kernels/attention-inl.hpp"
#include "kernels/attention_pairs-inl.hpp"
#include "kernels/attention_amx-inl.hpp"
#include "kernels/rows-inl.hpp"
#include "kernels/attention_gradient-inl.hpp"
#include "kernels/epilogue-inl.hpp"
// clang-format on

[[maybe_unused]] constexpr FloatOps kOps = {
    multiply<>, attend,   attend_quickly, attend_backward, add_and_normalize, blend,
    dot,        dot_rows, rotate,         quantize,        finish_strip};

}  // namespace
}  // namespace askwell::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace askwell::kernels {

#ifdef __x86_64__
const FloatOps* amx_float_ops() {
  static constexpr FloatOps kWithTiles = [] {
    FloatOps ops = N_AVX3::kOps;
    ops.attend_quickly = N_AVX3::attend_on_tiles;
    return ops;
  }();
  return &kWithTiles;
}
const FloatOps* avx512_float_ops() { return HWY_CHOOSE_AVX3(kOps); }
const FloatOps* avx2_float_ops() { return HWY_CHOOSE_AVX2(kOps); }
#endif
const FloatOps* baseline_float_ops() { return &HWY_STATIC_DISPATCH(kOps); }

}  // namespace askwell::kernels
#endif
