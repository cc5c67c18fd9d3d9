#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s;

namespace askwell {

/// A file or a pipe, read once from start to end and unpacked if gzipped.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Whether its bytes can be found again on disk, at the same offsets.
  [[nodiscard]] bool seekable() const;
  /// How much of it has been read, from 0 to 1. Always 0 for a pipe.
  [[nodiscard]] double share_read() const;

  /// The next bytes, or none at the end. They last until the next call.
  std::string_view next();
  /// What `next` will give.
  std::string_view peek();
  /// All that is left. Reading stops as soon as `limit` is passed.
  std::string rest(std::size_t limit, std::string_view limit_name);

 private:
  std::filesystem::path path_;
  std::optional<std::size_t> size_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string chunk_;
  std::optional<std::string_view> peeked_;
};

}  // namespace askwell
