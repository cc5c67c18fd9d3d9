#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "askwell/support/error.hpp"

namespace askwell {

/// Writes values to bytes or reads them back, so that one `transfer` function states a layout for
/// both directions. Numbers are little-endian, and a list is its 64-bit length and then its items.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view bytes) : reading_(true), unread_(bytes) {}

  [[nodiscard]] bool reading() const { return reading_; }
  [[nodiscard]] bool exhausted() const { return unread_.empty(); }
  [[nodiscard]] const std::string& written() const { return written_; }

  template <class... Values>
  void operator()(Values&... values) {
    (one(values), ...);
  }

  /// For a list of things with no `transfer` of their own.
  template <class T, class Transfer>
  void list(std::vector<T>& items, const Transfer& transfer) {
    const std::size_t count = length(items.size(), 1);
    for (std::size_t i = 0; i < count; ++i) transfer(reading_ ? items.emplace_back() : items[i]);
  }

  /// What was read must be safe to use, even if it was written to match its checksum.
  static void require(bool holds, std::string_view what) {
    if (!holds) fail(ErrorCode::bad_file, "the file is inconsistent: {}", what);
  }

 private:
  void bytes(void* data, std::size_t size) {
    if (size == 0) return;
    if (!reading_) {
      written_.append(static_cast<const char*>(data), size);
      return;
    }
    require(size <= unread_.size(), "it ends early");
    std::memcpy(data, unread_.data(), size);
    unread_.remove_prefix(size);
  }

  std::size_t length(std::uint64_t count, std::size_t item_bytes) {
    one(count);
    require(!reading_ || count <= unread_.size() / item_bytes, "a list is longer than the file");
    return count;
  }

  template <class T>
  void one(T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      static_assert(sizeof value >= 4, "a bool has bit patterns that are not valid");
      bytes(&value, sizeof value);
    } else if constexpr (requires { value.rows(), value.cols(), value.data(); }) {
      matrix(value);
    } else {
      transfer(*this, value);
    }
  }

  void one(std::string& text) {
    const std::size_t size = length(text.size(), 1);
    if (reading_) text.resize(size);
    bytes(text.data(), size);
  }

  template <class T>
  void one(std::vector<T>& items) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      const std::size_t count = length(items.size(), sizeof(T));
      if (reading_) items.resize(count);
      bytes(items.data(), count * sizeof(T));
    } else {
      list(items, [&](T& item) { one(item); });
    }
  }

  template <class Matrix>
  void matrix(Matrix& value) {
    constexpr std::uint64_t kMaxExtent = 1 << 30;
    std::uint64_t rows = value.rows();
    std::uint64_t columns = value.cols();
    (*this)(rows, columns);
    if (reading_) {
      require(rows < kMaxExtent && columns < kMaxExtent &&
                  rows * columns * sizeof(float) <= unread_.size(),
              "a matrix is larger than the file");
      value.resize(static_cast<std::ptrdiff_t>(rows), static_cast<std::ptrdiff_t>(columns));
    }
    bytes(value.data(), rows * columns * sizeof(float));
  }

  bool reading_ = false;
  std::string_view unread_;
  std::string written_;
};

}  // namespace askwell
