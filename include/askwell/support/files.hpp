#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace askwell {

/// Read-only bytes, and whatever keeps them alive (nothing, if they are borrowed).
struct SharedBytes {
  std::string_view view;
  std::shared_ptr<const void> owner;
};

SharedBytes map_file(const std::filesystem::path& path);

/// Changes whenever the file is written or replaced.
std::string file_stamp(const std::filesystem::path& path);

/// Writes `parts` under a temporary name and renames it, so `path` is always whole.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

/// Refuses, before any long work, an output file that has no folder or is one of the inputs.
void check_output(const std::string& path, std::span<const std::string> inputs);

/// The variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// The same, with a leading "~/" expanded, as .env files and Dockerfiles leave it.
std::optional<std::filesystem::path> path_from_environment(const char* name);

/// $XDG_CACHE_HOME or ~/.cache. Empty if there is no home.
std::filesystem::path user_cache_directory();

}  // namespace askwell
