#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <string>

namespace askwell {

inline std::filesystem::path temporary_name_for(std::filesystem::path target) {
  return target += fmt::format(".{:08x}.tmp", std::random_device()());
}

inline bool is_temporary_name_for(const std::filesystem::path& target,
                                  const std::filesystem::path& file) {
  if (file.extension() != ".tmp" || file.stem().stem() != target.filename()) return false;
  const std::string mark = file.stem().extension().string();
  return mark.size() == 9 && mark.find_first_not_of(".0123456789abcdef") == std::string::npos;
}

}  // namespace askwell
