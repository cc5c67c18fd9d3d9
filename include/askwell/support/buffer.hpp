#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>

namespace askwell {

inline constexpr std::size_t kCacheLine = 64;

constexpr std::size_t divide_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit;
}
constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return divide_up(value, unit) * unit;
}

/// Cache-line aligned scratch memory that only grows.
template <class T>
class Buffer {
 public:
  /// Makes room for `count` items. Growing drops the contents and leaves zeros.
  T* reserve(std::size_t count) {
    if (count > capacity_) {
      items_.reset();
      capacity_ = 0;
      items_.reset(static_cast<T*>(::operator new(count * sizeof(T), kAlignment)));
      std::memset(items_.get(), 0, count * sizeof(T));
      capacity_ = count;
    }
    return items_.get();
  }

  [[nodiscard]] T* data() const { return items_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{kCacheLine};
  struct Free {
    void operator()(T* items) const { ::operator delete(items, kAlignment); }
  };
  std::unique_ptr<T, Free> items_;
  std::size_t capacity_ = 0;
};

}  // namespace askwell
