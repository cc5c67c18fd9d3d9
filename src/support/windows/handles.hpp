#pragma once

#include <io.h>
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string_view>

#include "support/descriptor.hpp"

namespace askwell::windows {

using Handle = std::unique_ptr<void, decltype(&::CloseHandle)>;

/// Others may read, write and rename the file meanwhile, as on POSIX.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Null if it fails.
Handle open_file(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD creation,
                 DWORD flags);

inline HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor));
}

/// Throws the Error that `cause` stands for.
[[noreturn]] void fail_on_call(std::string_view action, const std::filesystem::path& path,
                               DWORD cause = ::GetLastError());

}  // namespace askwell::windows
