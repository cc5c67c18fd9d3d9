#pragma once

#include <atomic>

#include "askwell/support/error.hpp"

namespace askwell {

/// Stops the calls it was passed to. `cancel` is safe from any thread and from a signal handler.
class Cancellation {
 public:
  void cancel() noexcept { requested_.store(true, std::memory_order_relaxed); }
  [[nodiscard]] bool requested() const noexcept {
    return requested_.load(std::memory_order_relaxed);
  }

 private:
  std::atomic<bool> requested_{false};
};

inline void throw_if_cancelled(const Cancellation* cancellation) {
  if (cancellation != nullptr && cancellation->requested()) {
    fail(ErrorCode::cancelled, "the call was cancelled");
  }
}

}  // namespace askwell
