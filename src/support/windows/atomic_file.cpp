#include "support/atomic_file.hpp"

#include <fcntl.h>

#include "askwell/support/error.hpp"
#include "support/folders.hpp"
#include "support/temporary_name.hpp"
#include "support/windows/handles.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

bool move_file(const fs::path& from, const fs::path& to) {
  return ::MoveFileExW(from.c_str(), to.c_str(),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

/// The file goes when its last handle is closed. With no `sharing`, a file in use is left alone.
void remove_when_closed(const fs::path& file, DWORD sharing) {
  windows::open_file(file, DELETE, sharing, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
}

/// Windows does not replace a file that is open or mapped, but does let it step aside.
void replace_file(const fs::path& from, const fs::path& to) {
  const fs::path aside = temporary_name_for(to);
  if (move_file(from, to)) return;
  const DWORD refusal = ::GetLastError();
  const bool maybe_in_use = refusal == ERROR_ACCESS_DENIED || refusal == ERROR_SHARING_VIOLATION;
  const bool is_writable_file = (::GetFileAttributesW(to.c_str()) &
                                 (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) == 0;
  if (!maybe_in_use || !is_writable_file || !move_file(to, aside))
    windows::fail_on_call("replace", to, refusal);
  if (!move_file(from, to)) {
    const DWORD cause = ::GetLastError();
    move_file(aside, to);
    windows::fail_on_call("rename", from, cause);
  }
  remove_when_closed(aside, windows::kShareAll);
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  std::error_code absent;
  target_ = fs::absolute(path, absent);
  // The full name of a device or a pipe, such as NUL, begins so.
  if (target_.native().starts_with(LR"(\\.\)")) {
    file_.emplace(path, O_WRONLY);
    return;
  }
  temporary_ = temporary_name_for(target_);
  saving([&] { file_.emplace(temporary_, O_WRONLY | O_CREAT | O_EXCL); });
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) remove_when_closed(temporary_, windows::kShareAll);
}

void AtomicFile::commit() {
  if (temporary_.empty()) return;
  saving([&] {
    if (!::FlushFileBuffers(windows::handle_of(file_.value().number())))
      windows::fail_on_call("write", temporary_);
    replace_file(temporary_, target_);
  });
  temporary_.clear();
  file_.reset();
}

void AtomicFile::remove_abandoned(const fs::path& path) {
  std::error_code ignored;
  const fs::path target = fs::absolute(path, ignored);
  for (const fs::path& file : entries_of(target.parent_path(), ignored)) {
    if (is_temporary_name_for(target, file)) remove_when_closed(file, 0);
  }
}

}  // namespace askwell
