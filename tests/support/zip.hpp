#pragma once

#include <zip.h>

#include <map>

#include "askwell/support/files.hpp"
#include "support/helpers.hpp"

namespace askwell::test {

/// The bytes of an archive.
inline std::string zipped(const std::map<std::string, std::string>& files) {
  const TempDirectory folder;
  const std::filesystem::path path = folder.path() / "files.zip";
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : files) {
    const zip_int64_t index = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_file_set_mtime(archive, index, 1'000'000'000, 0);
  }
  zip_close(archive);
  return std::string(map_file(path).view);
}

}  // namespace askwell::test
