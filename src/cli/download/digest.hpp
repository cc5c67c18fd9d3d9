#pragma once

#include <filesystem>
#include <string_view>

namespace askwell::cli {

/// Whether `text` has the form of a hash that the Hub names files by.
bool is_content_hash(std::string_view text);

/// `hash` is the file's SHA-256, or the SHA-1 that Git gives it as a blob.
bool has_content_hash(const std::filesystem::path& file, std::string_view hash);

}  // namespace askwell::cli
