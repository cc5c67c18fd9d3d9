#pragma once

#include <zlib.h>

#include "support/helpers.hpp"

namespace askwell::test {

/// Returns the file's path.
inline std::string write_gzipped(const TempDirectory& folder, std::string_view name,
                                 std::string_view text) {
  std::string path = folder.write(name, "");
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return path;
}

}  // namespace askwell::test
