#include "formats/file_names.hpp"

#include <algorithm>

#include "formats/plain_text.hpp"
#include "support/folders.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

}  // namespace

bool is_hidden(const fs::path& part) {
  const std::string name = part.string();
  return (name.starts_with('.') && name != "." && name != "..") || name.starts_with("~$") ||
         name == "__MACOSX";
}

std::vector<fs::path> list_files(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (std::vector<fs::path> unread{folder}; !unread.empty();) {
    std::error_code error;
    std::vector<fs::path> entries = entries_of(unread.back(), error);
    if (error) fail(ErrorCode::io, "cannot list {}: {}", folder.string(), error.message());
    unread.pop_back();
    for (fs::path& entry : entries) {
      if (!is_hidden(entry.filename()))
        (is_real_folder(entry) ? unread : paths).push_back(std::move(entry));
    }
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

fs::path unpacked_name(const fs::path& path) {
  return ascii_lower(path.extension().string()) == ".gz" ? path.stem() : path.filename();
}

std::string extension_of(const fs::path& path) {
  return ascii_lower(unpacked_name(path).extension().string());
}

std::string source_name(const fs::path& path) {
  return repair_utf8(path.lexically_normal().string());
}

}  // namespace askwell
