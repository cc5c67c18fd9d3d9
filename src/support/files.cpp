#include "askwell/support/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <system_error>

#include "askwell/support/error.hpp"
#include "support/descriptor.hpp"

namespace askwell {

void fail_on_file(std::string_view action, const std::filesystem::path& path) {
  const int cause = errno;
  fail(cause == ENOENT ? ErrorCode::not_found : ErrorCode::io, "{}: cannot {}: {}", path.string(),
       action, std::generic_category().message(cause));
}

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : path_(path), number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) fail_on_file("open", path);
}

Descriptor::~Descriptor() { ::close(number_); }

namespace {

void write_all(int descriptor, std::string_view bytes, const std::filesystem::path& path) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_on_file("write", path);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

bool is_open_as(const std::filesystem::path& path, int descriptor) {
  struct stat named {};
  struct stat open {};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(descriptor, &open) == 0 &&
         named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

}  // namespace

void Descriptor::write(std::string_view bytes) const { write_all(number_, bytes, path_); }

SharedBytes map_file(const std::filesystem::path& path) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  struct stat status {};
  if (::fstat(file.number(), &status) != 0) fail_on_file("read", path);
  if (!S_ISREG(status.st_mode)) fail(ErrorCode::io, "{}: not a regular file", path.string());
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0) return {};
  void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (address == MAP_FAILED) fail_on_file("map", path);
  return {{static_cast<const char*>(address), size},
          std::shared_ptr<void>(address, [size](void* mapped) { ::munmap(mapped, size); })};
}

void release_pages(std::string_view mapped) {
  const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(mapped.data()) % page;
  ::madvise(const_cast<char*>(mapped.data()) - into_page, mapped.size() + into_page, MADV_DONTNEED);
}

std::string file_stamp(const std::filesystem::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail_on_file("read", path);
  // The change time also catches a copy that keeps the size and the modification time.
  return fmt::format("{} {} {}.{} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  namespace fs = std::filesystem;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    // /dev/stdout may lead to a redirected log, which renaming would replace.
    if (!is_open_as(path, stream)) continue;
    for (const std::string_view part : parts) write_all(stream, part, path);
    return;
  }
  std::error_code absent;
  const fs::file_status existing = fs::status(path, absent);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    // A pipe or a device must be written to, never replaced.
    const Descriptor stream(path, O_WRONLY);
    for (const std::string_view part : parts) stream.write(part);
    return;
  }
  fs::path target = fs::canonical(path, absent);
  if (absent) target = path;
  const fs::path temporary = fmt::format("{}.{:08x}.tmp", target.string(), std::random_device()());
  try {
    with_place([&] { return fmt::format("{}: cannot save", path.string()); },
               [&] {
                 const Descriptor file(temporary, O_WRONLY | O_CREAT | O_EXCL);
                 if (fs::exists(existing))
                   fs::permissions(temporary, existing.permissions(), absent);
                 for (const std::string_view part : parts) file.write(part);
                 if (::fsync(file.number()) != 0) fail_on_file("write", temporary);
                 if (::rename(temporary.c_str(), target.c_str()) != 0)
                   fail_on_file("rename", temporary);
               });
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

void check_output(const std::string& path, std::span<const std::string> inputs) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (fs::is_directory(path, absent)) fail(ErrorCode::io, "{}: it is a folder", path);
  if (!fs::is_directory(fs::absolute(path, absent).parent_path(), absent)) {
    fail(ErrorCode::not_found, "{}: its folder does not exist", path);
  }
  for (const std::string& input : inputs) {
    if (fs::equivalent(path, input, absent))
      fail(ErrorCode::invalid_argument, "{}: it is also an input, and would be lost", path);
  }
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<std::filesystem::path> path_from_environment(const char* name) {
  std::optional<std::string> value = environment(name);
  if (value && value->starts_with("~/")) value->replace(0, 1, environment("HOME").value_or("~"));
  return value;
}

std::filesystem::path user_cache_directory() {
  if (const auto directory = path_from_environment("XDG_CACHE_HOME")) return *directory;
  if (const auto home = environment("HOME")) return std::filesystem::path(*home) / ".cache";
  return {};
}

}  // namespace askwell
