#include "askwell/support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "askwell/support/error.hpp"
#include "support/system.hpp"

namespace askwell {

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

std::optional<std::size_t> Descriptor::read_at(std::uint64_t offset,
                                               std::span<std::byte> bytes) const {
  std::size_t done = 0;
  for (ssize_t count = -1; done < bytes.size() && count != 0;) {
    count = ::pread(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) return std::nullopt;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return done;
}

bool Descriptor::try_lock() const {
  return ::flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

Descriptor open_folder_lock(const std::filesystem::path& folder) {
  return {folder, O_RDONLY | O_DIRECTORY};
}

SharedBytes map_file(const std::filesystem::path& path) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (::fstat(file.number(), &status) != 0) fail_on_file("read", path);
  if (!S_ISREG(status.st_mode)) fail(ErrorCode::io, "{}: not a regular file", path.string());
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0) return {};
  void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (address == MAP_FAILED) fail_on_file("map", path);
  return {{static_cast<const char*>(address), size},
          std::shared_ptr<void>(address, [size](void* mapped) { ::munmap(mapped, size); })};
}

std::string file_stamp(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) fail_on_file("read", path);
  // The change time also catches a copy that keeps the size and the modification time.
  return fmt::format("{} {} {}.{} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<std::string> home_directory() { return environment("HOME"); }

std::filesystem::path path_from_utf8(std::string_view text) { return text; }

}  // namespace askwell
