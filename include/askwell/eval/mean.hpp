#pragma once

#include <cstddef>

namespace askwell {

/// The mean of scores that run from 0 to 1.
class Mean {
 public:
  void add(double score) {
    sum_ += score;
    ++count_;
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  /// 0 if there are none.
  [[nodiscard]] double percent() const {
    return count_ == 0 ? 0 : 100 * sum_ / static_cast<double>(count_);
  }

 private:
  double sum_ = 0;
  std::size_t count_ = 0;
};

}  // namespace askwell
