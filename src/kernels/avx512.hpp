#pragma once

#ifdef ASKWELL_EMULATE_SIMD
#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/setzero.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/sub.h>
#else
#include <immintrin.h>
#endif

#include "kernels/int8_tiles.hpp"

#define ASKWELL_AVX512 ASKWELL_TARGET("avx512f,avx512bw,avx512vnni")

namespace askwell::kernels::ASKWELL_TILE_NAMESPACE {

ASKWELL_AVX512 inline __m512i add_products(__m512i sum, __m512i inputs, __m512i weights) {
#ifdef ASKWELL_EMULATE_SIMD
  return _mm512_dpbusd_epi32(sum, inputs, weights);
#else
  // With the intrinsic, GCC 12 copies and spills every accumulator at every step.
  asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(inputs), "v"(weights));
  return sum;
#endif
}

}  // namespace askwell::kernels::ASKWELL_TILE_NAMESPACE
