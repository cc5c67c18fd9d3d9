#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "askwell/support/limits.hpp"

namespace askwell {

struct ReadOptions {
  /// An iconv name. If empty: a byte-order mark, else UTF-8 if the bytes are valid, else detected.
  std::string encoding{};
  Limits limits{};
};

/// The bytes of a file or a pipe, unpacked if gzipped. Reading stops as soon as `limit` is passed.
std::string read_bytes(const std::filesystem::path& path, std::size_t limit,
                       std::string_view limit_name);

/// `bytes` as UTF-8. UTF-8 comes back unchanged, with its byte-order mark, so offsets fit the file.
std::string decode_text(std::string bytes, const std::string& encoding = {});

/// A data file as UTF-8, without a byte-order mark.
std::string read_text(const std::filesystem::path& path, const ReadOptions& options = {});

/// A passage as UTF-8. For a UTF-8 file, offsets into it are offsets into the file.
std::string read_passage(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace askwell
