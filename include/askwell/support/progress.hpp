#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>

namespace askwell {

/// Told how far a long call has come, on the thread that made the call. May be empty.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

/// Calls `work(first, count)` over [0, total), in steps that batch well, and reports after each.
template <class Work>
void in_steps(std::string_view stage, std::size_t total, const Progress& progress,
              const Work& work) {
  constexpr std::size_t kStep = 128;
  for (std::size_t first = 0; first < total; first += kStep) {
    const std::size_t count = std::min(kStep, total - first);
    work(first, count);
    if (progress) progress(stage, first + count, total);
  }
}

}  // namespace askwell
