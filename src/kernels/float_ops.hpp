#pragma once

#include "askwell/kernels/kernel.hpp"

namespace askwell::kernels {

#ifdef __x86_64__
const FloatOps* amx_float_ops();
const FloatOps* avx512_float_ops();
const FloatOps* avx2_float_ops();
#endif
/// For the instruction set that the compiler assumes: NEON on 64-bit Arm.
const FloatOps* baseline_float_ops();

}  // namespace askwell::kernels
