#pragma once

#include <filesystem>
#include <string_view>

#include "support/descriptor.hpp"

namespace askwell {

/// Makes a folder if it is missing, and keeps other users of this class out of it while it lives.
class LockedFolder {
 public:
  /// `rival` is what the error calls one that holds the folder.
  LockedFolder(std::filesystem::path path, std::string_view rival);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace askwell
