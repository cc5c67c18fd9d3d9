#pragma once

#include <algorithm>
#include <cstddef>

#include "askwell/support/buffer.hpp"

namespace askwell {

/// Passage tokens [begin, end), of which [judged_begin, judged_end) have more context here than in
/// any other window. An answer is taken only from the window that judges its first token.
struct Window {
  std::size_t begin;
  std::size_t end;
  std::size_t judged_begin;
  std::size_t judged_end;
};

/// Sliding windows over a passage. Every token is judged by exactly one of them.
class Windows {
 public:
  /// A step wider than `capacity` would skip tokens, so it is cut to it.
  Windows(std::size_t tokens, std::size_t capacity, std::size_t step)
      : tokens_(tokens), capacity_(capacity), step_(std::clamp<std::size_t>(step, 1, capacity)) {}

  [[nodiscard]] std::size_t size() const {
    return tokens_ <= capacity_ ? 1 : 1 + divide_up(tokens_ - capacity_, step_);
  }

  [[nodiscard]] Window operator[](std::size_t index) const {
    return {index * step_, end(index), index == 0 ? 0 : handover(index - 1),
            index + 1 == size() ? tokens_ : handover(index)};
  }

  /// The window that judges a token, or the last if it lies past them all.
  [[nodiscard]] std::size_t judge_of(std::size_t token) const {
    std::size_t index = std::min(token / step_, size() - 1);
    while (index > 0 && handover(index - 1) > token) --index;
    return index;
  }

 private:
  [[nodiscard]] std::size_t end(std::size_t index) const {
    return std::min(index * step_ + capacity_, tokens_);
  }

  /// The middle of the overlap: past it, the next window has more context on its shorter side.
  [[nodiscard]] std::size_t handover(std::size_t index) const {
    return ((index + 1) * step_ + end(index) + 1) / 2;
  }

  std::size_t tokens_;
  std::size_t capacity_;
  std::size_t step_;
};

}  // namespace askwell
