#pragma once

#ifndef _WIN32
#include <dirent.h>
#endif

#include <cerrno>
#include <filesystem>
#include <memory>
#include <new>
#include <string_view>
#include <system_error>
#include <vector>

/// libstdc++'s directory iterators, and so `remove_all`, end the process if an allocation fails.
namespace askwell {

/// In no order. After an error, those that were read before it.
inline std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder,
                                                     std::error_code& error) {
  std::vector<std::filesystem::path> paths;
#ifdef _WIN32
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
#else
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
  while (stream) {
    errno = 0;
    const dirent* entry = ::readdir(stream.get());
    if (entry == nullptr) break;
    if (const std::string_view name = entry->d_name; name != "." && name != "..")
      paths.push_back(folder / name);
  }
  if (errno == ENOMEM) throw std::bad_alloc();
  error.assign(errno, std::generic_category());
#endif
  return paths;
}

/// A link to a folder is none.
inline bool is_real_folder(const std::filesystem::path& path) {
  std::error_code absent;
  return is_directory(symlink_status(path, absent));
}

/// Removes what it can.
inline void remove_tree(const std::filesystem::path& path) {
  std::error_code ignored;
  if (is_real_folder(path)) {
    for (const std::filesystem::path& entry : entries_of(path, ignored)) remove_tree(entry);
  }
  remove(path, ignored);
}

}  // namespace askwell
