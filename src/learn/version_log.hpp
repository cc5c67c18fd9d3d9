#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <unordered_set>
#include <vector>

#include "askwell/learn/learner.hpp"

namespace askwell::learn {

/// Hashes that stand for answers or for passages.
using Keys = std::unordered_set<std::uint64_t>;

struct LoggedVersion : ModelVersion {
  std::string given{};  ///< Without a parent, the name of the model.
  /// The answers that its parent had not learnt. For one that was not accepted, those that no
  /// earlier run had seen.
  std::vector<std::uint64_t> seen{};
};

/// What versions.json holds.
struct VersionLog {
  /// An empty log if there is no such file.
  static VersionLog read(const std::filesystem::path& file);
  void write(const std::filesystem::path& file) const;

  /// The answers that any run has seen.
  [[nodiscard]] Keys tried() const;
  /// Those that the current version and its ancestors have.
  [[nodiscard]] Keys learnt() const;

  std::vector<LoggedVersion> versions;
  std::size_t current = 0;
  Keys held_out;  ///< The passages whose answers stand in for dev.
};

}  // namespace askwell::learn
