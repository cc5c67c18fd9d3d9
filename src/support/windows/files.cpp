#include "askwell/support/files.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "askwell/support/error.hpp"
#include "askwell/text/utf8.hpp"
#include "support/system.hpp"
#include "support/windows/handles.hpp"

namespace askwell {
namespace windows {
namespace {

/// Half of a surrogate pair becomes U+FFFD.
std::string to_utf8(std::wstring_view wide) {
  constexpr std::size_t kMostBytesPerUnit = 3;
  std::string text(wide.size() * kMostBytesPerUnit, '\0');
  text.resize(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                    text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

DWORD creation_for(int flags) {
  if ((flags & O_CREAT) == 0) return (flags & O_TRUNC) != 0 ? TRUNCATE_EXISTING : OPEN_EXISTING;
  if ((flags & O_EXCL) != 0) return CREATE_NEW;
  return (flags & O_TRUNC) != 0 ? CREATE_ALWAYS : OPEN_ALWAYS;
}

/// The C library's own `open` would forbid renaming the file.
int open_descriptor(const std::filesystem::path& path, int flags) {
  const DWORD access = ((flags & O_ACCMODE) != O_WRONLY ? GENERIC_READ : 0) |
                       ((flags & O_ACCMODE) != O_RDONLY ? GENERIC_WRITE : 0);
  Handle file = open_file(path, access, kShareAll, creation_for(flags), FILE_ATTRIBUTE_NORMAL);
  if (!file) fail_on_call("open", path);
  const int number =
      ::_open_osfhandle(reinterpret_cast<intptr_t>(file.get()), (flags & O_APPEND) | O_NOINHERIT);
  if (number < 0) fail_on_file("open", path);
  static_cast<void>(file.release());
  return number;
}

/// Opens a folder too, so that the caller can say what it is.
Handle open_existing(const std::filesystem::path& path, DWORD access) {
  Handle file = open_file(path, access, kShareAll, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file) fail_on_call("open", path);
  return file;
}

struct View {
  /// Kept open, which tells AtomicFile that the file is in use.
  Handle file;
  std::unique_ptr<void, decltype(&::UnmapViewOfFile)> address{nullptr, ::UnmapViewOfFile};
};

}  // namespace

Handle open_file(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD creation,
                 DWORD flags) {
  HANDLE file = ::CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr);
  return {file == INVALID_HANDLE_VALUE ? nullptr : file, ::CloseHandle};
}

void fail_on_call(std::string_view action, const std::filesystem::path& path, DWORD cause) {
  std::array<wchar_t, 512> text{};
  const DWORD length = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                                        nullptr, cause, 0, text.data(), text.size(), nullptr);
  std::string message =
      length != 0 ? to_utf8({text.data(), length}) : fmt::format("error {}", cause);
  message.erase(message.find_last_not_of(".\r\n") + 1);
  const bool absent = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND;
  fail(absent ? ErrorCode::not_found : ErrorCode::io, "{}: cannot {}: {}", to_utf8(path.native()),
       action, message);
}

}  // namespace windows

// A new file takes its permissions from its folder.
Descriptor::Descriptor(const std::filesystem::path& path, int flags, unsigned /*permissions*/)
    : path_(path), number_(windows::open_descriptor(path, flags)) {}

Descriptor::~Descriptor() { ::_close(number_); }

void Descriptor::write(std::string_view bytes) const {
  constexpr std::size_t kMostAtOnce = 1 << 24;
  while (!bytes.empty()) {
    const auto size = static_cast<unsigned>(std::min(bytes.size(), kMostAtOnce));
    const int written = ::_write(number_, bytes.data(), size);
    if (written <= 0) fail_on_file("write", path_);
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::optional<std::size_t> Descriptor::read_at(std::uint64_t offset,
                                               std::span<std::byte> bytes) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD got = 0;
  const bool read = ::ReadFile(windows::handle_of(number_), bytes.data(),
                               static_cast<DWORD>(bytes.size()), &got, &place);
  if (!read && ::GetLastError() != ERROR_HANDLE_EOF) return std::nullopt;
  return got;
}

bool Descriptor::try_lock() const {
  return ::LockFile(windows::handle_of(number_), 0, 0, 1, 0) ||
         ::GetLastError() != ERROR_LOCK_VIOLATION;
}

Descriptor open_folder_lock(const std::filesystem::path& folder) {
  return {folder / ".lock", O_RDWR | O_CREAT};  // Only a file can be locked.
}

SharedBytes map_file(const std::filesystem::path& path) {
  auto view = std::make_shared<windows::View>(windows::open_existing(path, GENERIC_READ));
  HANDLE file = view->file.get();
  FILE_STANDARD_INFO status{};
  if (::GetFileType(file) != FILE_TYPE_DISK ||
      !::GetFileInformationByHandleEx(file, FileStandardInfo, &status, sizeof status) ||
      status.Directory) {
    fail(ErrorCode::io, "{}: not a regular file", path.string());
  }
  const auto size = static_cast<std::size_t>(status.EndOfFile.QuadPart);
  if (size == 0) return {};
  const windows::Handle mapping(::CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr),
                                ::CloseHandle);
  if (mapping) view->address.reset(::MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size));
  if (!view->address) windows::fail_on_call("map", path);
  return {{static_cast<const char*>(view->address.get()), size}, std::move(view)};
}

std::string file_stamp(const std::filesystem::path& path) {
  const windows::Handle file = windows::open_existing(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION status{};
  FILE_BASIC_INFO times{};
  if (!::GetFileInformationByHandle(file.get(), &status) ||
      !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times)) {
    windows::fail_on_call("read", path);
  }
  return fmt::format("{}:{} {}:{} {} {}", status.nFileIndexHigh, status.nFileIndexLow,
                     status.nFileSizeHigh, status.nFileSizeLow, times.LastWriteTime.QuadPart,
                     times.ChangeTime.QuadPart);
}

std::optional<std::string> environment(const char* name) {
  const wchar_t* value = ::_wgetenv(path_from_utf8(name).c_str());
  if (value == nullptr || *value == L'\0') return std::nullopt;
  return windows::to_utf8(value);
}

std::optional<std::string> home_directory() { return environment("USERPROFILE"); }

std::filesystem::path path_from_utf8(std::string_view text) {
  check_utf8(text);
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

}  // namespace askwell
