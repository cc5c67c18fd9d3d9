#include <windows.h>

#include <algorithm>
#include <bit>
#include <thread>

#include "askwell/support/thread_pool.hpp"

namespace askwell {

std::size_t available_cores(const std::string& /*root*/) {
  DWORD_PTR allowed = 0;
  DWORD_PTR present = 0;
  // A process that spans several groups of 64 cores has no mask.
  if (!::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &present) || allowed == 0)
    return std::max(std::thread::hardware_concurrency(), 1U);
  return static_cast<std::size_t>(std::popcount(allowed));
}

}  // namespace askwell
