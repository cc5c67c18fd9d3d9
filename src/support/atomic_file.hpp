#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "askwell/support/error.hpp"
#include "support/descriptor.hpp"

namespace askwell {

/// A file that is written under a temporary name, and takes the place of `path` only on `commit`.
/// A pipe, a device or a standard stream is written to instead.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) {
    saving([&] { file_.value().write(bytes); });
  }
  void commit();

  /// Removes the temporary files that killed writers of `path` left behind.
  static void remove_abandoned(const std::filesystem::path& path);

 private:
  template <class Action>
  void saving(const Action& action) const {
    with_place([&] { return fmt::format("{}: cannot save", path_.string()); }, action);
  }

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty if there is none.
  std::optional<Descriptor> file_;
};

}  // namespace askwell
