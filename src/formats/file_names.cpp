#include "formats/file_names.hpp"

#include <algorithm>

#include "formats/plain_text.hpp"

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
  std::error_code error;
  for (fs::recursive_directory_iterator each(folder, error), end; !error && each != end;
       each.increment(error)) {
    std::error_code unknown_type;
    if (is_hidden(each->path().filename())) {
      each.disable_recursion_pending();
    } else if (each->is_symlink(unknown_type) || !each->is_directory(unknown_type)) {
      paths.push_back(each->path());
    }
  }
  if (error) fail(ErrorCode::io, "cannot list {}: {}", folder.string(), error.message());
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
