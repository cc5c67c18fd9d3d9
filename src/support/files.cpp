#include "askwell/support/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

#include "askwell/support/error.hpp"
#include "support/atomic_file.hpp"

namespace askwell {

void fail_on_file(std::string_view action, const std::filesystem::path& path) {
  const int cause = errno;
  if (cause == ENOMEM) throw std::bad_alloc();
  fail(cause == ENOENT ? ErrorCode::not_found : ErrorCode::io, "{}: cannot {}: {}", path.string(),
       action, std::generic_category().message(cause));
}

Descriptor::Descriptor(const std::filesystem::path& path, int flags, unsigned permissions)
    : path_(path), number_(::open(path.c_str(), flags | O_CLOEXEC, permissions)) {
  if (number_ < 0) fail_on_file("open", path);
}

Descriptor::~Descriptor() { ::close(number_); }

Descriptor::Descriptor(int stream, const std::filesystem::path& path)
    : path_(path), number_(::fcntl(stream, F_DUPFD_CLOEXEC, 0)) {
  if (number_ < 0) fail_on_file("open", path);
}

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_on_file("write", path_);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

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
  AtomicFile file(path);
  for (const std::string_view part : parts) file.write(part);
  file.commit();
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
