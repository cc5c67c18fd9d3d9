#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace askwell {

/// Also the clutter of macOS archives and the lock files of open Office documents.
bool is_hidden(const std::filesystem::path& part);

/// Every file under `folder`, sorted, without the hidden ones. Links are listed, not followed.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder);

/// The file's name without a ".gz" in any letter case.
std::filesystem::path unpacked_name(const std::filesystem::path& path);

/// That name's extension, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// The path as a citation gives it: lexically normal, and valid UTF-8.
std::string source_name(const std::filesystem::path& path);

}  // namespace askwell
