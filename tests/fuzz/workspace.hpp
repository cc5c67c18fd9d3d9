#pragma once

#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "askwell/model/encoder.hpp"

namespace askwell::fuzz {

inline const SessionOptions kOneThread{.threads = 1};

using Files = std::map<std::string, std::string>;

/// Several files in one input: each is a line `-- name --` and then its bytes, up to the line end
/// before the next such line. Names that would leave a folder are dropped.
Files split_files(std::string_view input);
std::string join_files(const Files& files);

/// Lasts as long as the program.
const std::filesystem::path& lasting_folder();
/// Empties one folder, and fills it with `files`.
std::filesystem::path lay_out(const Files& files);
/// Without the fsync of `write_file`.
void write_plain(const std::filesystem::path& path, std::string_view bytes);

inline std::uint64_t number_at(std::string_view bytes, std::size_t at) {
  std::uint64_t number = 0;
  std::memcpy(&number, &bytes[at], sizeof number);
  return number;
}

inline void put_number(std::string& bytes, std::size_t at, std::uint64_t number) {
  std::memcpy(&bytes[at], &number, sizeof number);
}

}  // namespace askwell::fuzz
