#pragma once

#include <cstddef>
#include <ctime>

#include "askwell/support/error.hpp"

namespace askwell {

/// What parsing a page may take, in proportion to its size. Some markup makes Gumbo and md4c copy
/// or search without end, and neither has a limit.
class PageBudget {
 public:
  explicit PageBudget(std::size_t page_bytes)
      : bytes_(kBaseBytes + kBytesPerByte * page_bytes),
        seconds_(1 + kSecondsPerByte * static_cast<double>(page_bytes)) {}

  void spend(std::size_t bytes) {
    if ((spent_ += bytes) > bytes_)
      fail(ErrorCode::limit_exceeded, "past the limit on markup expansion ({} bytes)", bytes_);
    if (++calls_ % kCallsPerLook == 0 && thread_seconds() - start_ > seconds_)
      fail(ErrorCode::limit_exceeded, "past the limit on markup time ({:.0f} s)", seconds_);
  }

 private:
  static constexpr std::size_t kBaseBytes = std::size_t{16} << 20;
  static constexpr std::size_t kBytesPerByte = 256;
  static constexpr double kSecondsPerByte = 4e-6;
  static constexpr std::size_t kCallsPerLook = 1024;

  /// Processor time, so that a busy machine refuses nothing.
  static double thread_seconds() {
    timespec now{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
  }

  std::size_t bytes_;
  double seconds_;
  double start_ = thread_seconds();
  std::size_t spent_ = 0;
  std::size_t calls_ = 0;
};

}  // namespace askwell
