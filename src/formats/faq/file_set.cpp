#include "formats/faq/file_set.hpp"

#include <algorithm>

#include "formats/file_names.hpp"
#include "formats/plain_text.hpp"
#include "formats/zip_archive.hpp"

namespace askwell::faq_import {

namespace fs = std::filesystem;

FileSet::FileSet(const ReadOptions& options, const fs::path& archive, std::string_view bytes)
    : options_(options), unpacked_(std::in_place) {
  for (auto& [name, content] : unpack_zip(bytes, options.limits)) {
    const fs::path inside = fs::path(name).relative_path();
    if (std::none_of(inside.begin(), inside.end(), is_hidden))
      unpacked_->emplace((archive / inside).lexically_normal(), std::move(content));
  }
}

std::vector<fs::path> FileSet::list(const fs::path& folder) const {
  if (!unpacked_) return list_files(folder);
  std::vector<fs::path> paths;
  for (const auto& file : *unpacked_) paths.push_back(file.first);
  return paths;
}

bool FileSet::has(const fs::path& path) const {
  std::error_code absent;
  return unpacked_ ? unpacked_->contains(path.lexically_normal())
                   : fs::is_regular_file(path, absent);
}

std::string FileSet::bytes(const fs::path& path) const {
  return unpacked_ ? unpacked_->at(path.lexically_normal())
                   : read_bytes(path, options_.limits.max_file_bytes, "max_file_bytes");
}

std::string FileSet::decode(std::string bytes) const {
  std::string text = decode_text(std::move(bytes), options_.encoding);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (!text.contains("\r")) return text;
  // CR CR LF is what a CRLF writer leaves in a file that Windows opened as text.
  return replace_all(replace_all(replace_all(text, "\r\r\n", "\n"), "\r\n", "\n"), "\r", "\n");
}

}  // namespace askwell::faq_import
