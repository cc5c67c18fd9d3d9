#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

namespace askwell {

/// Throws the Error that errno stands for.
[[noreturn]] void fail_on_file(std::string_view action, const std::filesystem::path& path);

/// An open file descriptor that child programs do not inherit.
class Descriptor {
 public:
  /// `permissions` are for a file that it makes.
  Descriptor(const std::filesystem::path& path, int flags, unsigned permissions = 0666);
  /// A copy of an open stream, which `path` names.
  Descriptor(int stream, const std::filesystem::path& path);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  void write(std::string_view bytes) const;
  /// The bytes read, fewer only at the file's end, or nothing on an error. Threads may call it at
  /// once.
  [[nodiscard]] std::optional<std::size_t> read_at(std::uint64_t offset,
                                                   std::span<std::byte> bytes) const;
  /// False if another holds the lock. It lasts until the file is closed.
  [[nodiscard]] bool try_lock() const;

 private:
  std::filesystem::path path_;
  int number_;
};

}  // namespace askwell
