#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <new>
#include <utility>

#include "support/signals_blocked.hpp"
#include "support/system.hpp"

namespace askwell {

std::thread start_thread(std::function<void()> work) {
  const SignalsBlocked blocked;
  return std::thread(std::move(work));
}

void lower_thread_priority() {
#ifdef __linux__
  // Here a priority belongs to one thread, and not to its process.
  constexpr int kLowest = 19;
  ::setpriority(PRIO_PROCESS, static_cast<id_t>(::gettid()), kLowest);
#endif
}

unsigned process_generation() {
  static std::atomic<unsigned> generation{0};
  static const int failed = ::pthread_atfork(nullptr, nullptr, [] { ++generation; });
  if (failed != 0) throw std::bad_alloc();
  return generation.load(std::memory_order_relaxed);
}

}  // namespace askwell
