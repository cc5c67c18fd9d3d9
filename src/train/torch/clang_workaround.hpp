#pragma once

// libtorch 1.13 moves a std::vector of an incomplete type. Clang refuses that where the vector is
// constexpr, as libstdc++'s is in C++20. So this, which comes before all else, makes it ordinary.
#include <string>

#if defined(__clang__) && defined(__GLIBCXX__)
#include <iterator>
#include <memory>
#pragma push_macro("_GLIBCXX20_CONSTEXPR")
#undef _GLIBCXX20_CONSTEXPR
#define _GLIBCXX20_CONSTEXPR inline
// The one function that <vector> defines and an earlier header has declared constexpr.
#define __fill_a1 askwell_fill_bits
#include <vector>
#undef __fill_a1
#pragma pop_macro("_GLIBCXX20_CONSTEXPR")
#endif
