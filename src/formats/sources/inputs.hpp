#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace askwell::sources {

enum class Kind { unknown, text, markdown, html, json, json_lines, xml };

struct Input {
  std::filesystem::path path;
  Kind kind = Kind::unknown;  ///< By its extension.
  bool named = false;         ///< By the user, not found in a folder.
  std::size_t size = 0;       ///< 0 for a pipe.
  std::string unusable{};     ///< Why, if that is plain without opening it.
};

/// The files that `paths` lead to, in order and each once.
std::vector<Input> find_inputs(std::span<const std::filesystem::path> paths);

}  // namespace askwell::sources
