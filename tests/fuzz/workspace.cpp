#include "fuzz/workspace.hpp"

#include <algorithm>
#include <cctype>

#include "support/helpers.hpp"

namespace askwell::fuzz {
namespace {

bool stays_inside(std::string_view name) {
  return !name.empty() && name.size() < 100 && !name.starts_with('/') &&
         name.find("..") == std::string_view::npos &&
         std::ranges::all_of(
             name,
             [](unsigned char c) {
               return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '/';
             });
}

}  // namespace

Files split_files(std::string_view input) {
  constexpr std::string_view kOpen = "\n-- ";
  constexpr std::string_view kClose = " --\n";
  Files files;
  for (input.remove_prefix(std::min<std::size_t>(3, input.size())); !input.empty();) {
    const std::string_view file = input.substr(0, input.find(kOpen));
    input.remove_prefix(std::min(file.size() + kOpen.size(), input.size()));
    const std::size_t close = file.find(kClose);
    if (close != std::string_view::npos && stays_inside(file.substr(0, close)))
      files[std::string(file.substr(0, close))] = file.substr(close + kClose.size());
  }
  return files;
}

std::string join_files(const Files& files) {
  std::string input;
  for (const auto& [name, bytes] : files)
    input += fmt::format("{}-- {} --\n{}", input.empty() ? "" : "\n", name, bytes);
  return input;
}

const std::filesystem::path& lasting_folder() {
  static const test::TempDirectory folder;
  return folder.path();
}

std::filesystem::path lay_out(const Files& files) {
  std::filesystem::path folder = lasting_folder() / "input";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  for (const auto& [name, bytes] : files) write_plain(folder / name, bytes);
  return folder;
}

void write_plain(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code clash;  // One input may use a name for both a file and a folder.
  std::filesystem::create_directories(path.parent_path(), clash);
  std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace askwell::fuzz
