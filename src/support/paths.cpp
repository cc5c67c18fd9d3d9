// The part of files.hpp that is the same on every operating system.
#include <cerrno>
#include <system_error>

#include "askwell/support/error.hpp"
#include "askwell/support/files.hpp"
#include "support/atomic_file.hpp"
#include "support/system.hpp"

namespace askwell {

void fail_on_file(std::string_view action, const std::filesystem::path& path) {
  const int cause = errno;
  if (cause == ENOMEM) throw std::bad_alloc();
  fail(cause == ENOENT ? ErrorCode::not_found : ErrorCode::io, "{}: cannot {}: {}", path.string(),
       action, std::generic_category().message(cause));
}

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  AtomicFile file(path);
  for (const std::string_view part : parts) file.write(part);
  file.commit();
}

void check_output(const std::string& path, std::span<const std::string> inputs) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const fs::path output = path_from_utf8(path);
  if (fs::is_directory(output, absent)) fail(ErrorCode::io, "{}: it is a folder", path);
  if (!fs::is_directory(fs::absolute(output, absent).parent_path(), absent)) {
    fail(ErrorCode::not_found, "{}: its folder does not exist", path);
  }
  for (const std::string& input : inputs) {
    if (fs::equivalent(output, path_from_utf8(input), absent))
      fail(ErrorCode::invalid_argument, "{}: it is also an input, and would be lost", path);
  }
}

std::optional<std::filesystem::path> path_from_environment(const char* name) {
  std::optional<std::string> value = environment(name);
  if (!value) return std::nullopt;
  if (value->starts_with("~/")) value->replace(0, 1, home_directory().value_or("~"));
  return path_from_utf8(*value);
}

std::filesystem::path user_cache_directory() {
  if (const auto directory = path_from_environment("XDG_CACHE_HOME")) return *directory;
  if (const auto home = home_directory()) return path_from_utf8(*home) / ".cache";
  return {};
}

}  // namespace askwell
