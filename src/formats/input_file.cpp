#include "formats/input_file.hpp"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "askwell/support/limits.hpp"
#include "support/descriptor.hpp"

namespace askwell {
namespace {

constexpr std::size_t kChunk = 1 << 16;

std::optional<std::size_t> regular_size(const std::filesystem::path& path) {
  std::error_code not_regular;
  const std::size_t size = std::filesystem::file_size(path, not_regular);
  return not_regular ? std::nullopt : std::optional(size);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), size_(regular_size(path)), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) fail_on_file("open", path);
  chunk_.resize(kChunk);
}

bool InputFile::seekable() const { return size_ && gzdirect(file_.get()) != 0; }

double InputFile::share_read() const {
  if (size_.value_or(0) == 0) return 0;
  return std::clamp(static_cast<double>(gzoffset(file_.get())) / static_cast<double>(*size_), 0.0,
                    1.0);
}

std::string_view InputFile::next() {
  if (peeked_) return *std::exchange(peeked_, std::nullopt);
  if (const int count = gzread(file_.get(), chunk_.data(), kChunk); count > 0)
    return {chunk_.data(), static_cast<std::size_t>(count)};
  int status = Z_OK;
  const char* message = gzerror(file_.get(), &status);  // It starts with the path.
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) fail(status == Z_ERRNO ? ErrorCode::io : ErrorCode::bad_file, "{}", message);
  return {};
}

std::string_view InputFile::peek() { return peeked_.emplace(next()); }

std::string InputFile::rest(std::size_t limit, std::string_view limit_name) {
  const std::string name = path_.string();
  check_size(name, size_.value_or(0), limit, limit_name);
  std::string bytes;
  bytes.reserve(size_.value_or(0));
  for (std::string_view chunk; !(chunk = next()).empty(); bytes += chunk)
    check_size(name, bytes.size() + chunk.size(), limit, limit_name);
  return bytes;
}

}  // namespace askwell
