#include "support/atomic_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "askwell/support/error.hpp"
#include "support/folders.hpp"
#include "support/temporary_name.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

/// A link stays a link, and the file that it leads to is replaced.
fs::path resolved(const fs::path& path) {
  std::error_code absent;
  const fs::path target = fs::canonical(path, absent);
  return absent ? fs::absolute(path, absent) : target;
}

bool is_open_as(const fs::path& path, int descriptor) {
  struct stat named{};
  struct stat open{};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(descriptor, &open) == 0 &&
         named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) : path_(path), target_(resolved(path)) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    // /dev/stdout may lead to a redirected log, which renaming would replace.
    if (!file_ && is_open_as(path, stream)) file_.emplace(stream, path);
  }
  std::error_code absent;
  const fs::file_status existing = fs::status(path, absent);
  if (!file_ && fs::exists(existing) && !fs::is_regular_file(existing))
    file_.emplace(path, O_WRONLY);
  if (file_) return;
  temporary_ = temporary_name_for(target_);
  saving([&] { file_.emplace(temporary_, O_WRONLY | O_CREAT | O_EXCL); });
  ::flock(file_.value().number(), LOCK_EX);  // Tells `remove_abandoned` that this is alive.
  if (fs::exists(existing)) fs::permissions(temporary_, existing.permissions(), absent);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::commit() {
  if (temporary_.empty()) return;
  saving([&] {
    if (::fsync(file_.value().number()) != 0) fail_on_file("write", temporary_);
    if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail_on_file("rename", temporary_);
  });
  temporary_.clear();
}

void AtomicFile::remove_abandoned(const fs::path& path) {
  const fs::path target = resolved(path);
  std::error_code ignored;
  for (const fs::path& file : entries_of(target.parent_path(), ignored)) {
    if (!is_temporary_name_for(target, file)) continue;
    const int held = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (held < 0) continue;
    if (::flock(held, LOCK_EX | LOCK_NB) == 0) fs::remove(file, ignored);
    ::close(held);
  }
}

}  // namespace askwell
