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
  /// Without a parent: the name of the model, and Model::identity.
  std::string given{};
  std::uint64_t identity = 0;
  Keys learnt{};  ///< The answers that it was trained on and its parent was not.
};

/// What versions.json holds.
struct VersionLog {
  /// An empty log if there is no such file.
  static VersionLog read(const std::filesystem::path& file);
  void write(const std::filesystem::path& file) const;

  /// The answers that the current version and its ancestors were trained on.
  [[nodiscard]] Keys learnt() const;

  std::vector<LoggedVersion> versions;
  std::size_t current = 0;
  Keys tried;       ///< The answers that any run has seen.
  Keys trained_on;  ///< The passages that any kept version has.
  Keys held_out;    ///< The passages whose answers stand in for dev.
};

}  // namespace askwell::learn
