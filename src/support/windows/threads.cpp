#include <windows.h>

#include <utility>

#include "support/system.hpp"

namespace askwell {

std::thread start_thread(std::function<void()> work) {
  const int priority = ::GetThreadPriority(::GetCurrentThread());
  return std::thread([priority, work = std::move(work)] {
    ::SetThreadPriority(::GetCurrentThread(), priority);
    work();
  });
}

void lower_thread_priority() { ::SetThreadPriority(::GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

unsigned process_generation() { return 0; }  // Nothing forks.

}  // namespace askwell
