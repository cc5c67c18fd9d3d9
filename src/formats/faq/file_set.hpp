#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "askwell/formats/text_file.hpp"

namespace askwell::faq_import {

/// The files on disk, or those of a zip archive, whose paths then start with the archive's.
class FileSet {
 public:
  explicit FileSet(const ReadOptions& options) : options_(options) {}
  FileSet(const ReadOptions& options, const std::filesystem::path& archive, std::string_view bytes);

  /// Every file under `folder`, sorted, without the hidden ones.
  [[nodiscard]] std::vector<std::filesystem::path> list(const std::filesystem::path& folder) const;
  [[nodiscard]] bool has(const std::filesystem::path& path) const;
  [[nodiscard]] std::string bytes(const std::filesystem::path& path) const;
  /// As UTF-8 with LF line ends and no byte-order mark.
  [[nodiscard]] std::string decode(std::string bytes) const;

 private:
  const ReadOptions& options_;
  std::optional<std::map<std::filesystem::path, std::string>> unpacked_;
};

}  // namespace askwell::faq_import
