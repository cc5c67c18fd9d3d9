#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <optional>
#include <random>
#include <string>
#include <string_view>

#include "askwell/support/error.hpp"

namespace askwell::test {

class TempDirectory {
 public:
  TempDirectory()
      : path_(std::filesystem::temp_directory_path() /
              fmt::format("askwell-test-{:08x}", std::random_device()())) {
    std::filesystem::create_directories(path_);
  }
  TempDirectory(const TempDirectory&) = delete;
  TempDirectory& operator=(const TempDirectory&) = delete;
  ~TempDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const {
    const std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file.string();
  }

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable for a scope.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) previous_ = old;
    set(value.c_str());
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(previous_ ? previous_->c_str() : nullptr); }

 private:
  void set(const char* value) const {
#ifdef _WIN32
    const auto wide = [](const std::string& text) {
      return std::filesystem::path(std::u8string(text.begin(), text.end())).wstring();
    };
    ::_wputenv_s(wide(name_).c_str(), wide(value != nullptr ? value : "").c_str());
#else
    value != nullptr ? ::setenv(name_, value, 1) : ::unsetenv(name_);
#endif
  }

  const char* name_;
  std::optional<std::string> previous_;
};

inline void check_mentions(const std::string& message,
                           std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    CHECK_MESSAGE(message.find(part) != std::string::npos,
                  fmt::format("'{}' is not in: {}", part, message));
  }
}

/// Checks that `action` throws an Error with this code and with every part in its message.
template <class Action>
void check_error(ErrorCode code, std::initializer_list<std::string_view> parts,
                 const Action& action) {
  try {
    action();
    FAIL_CHECK(fmt::format("nothing was thrown for '{}'", *parts.begin()));
  } catch (const Error& error) {
    CHECK_MESSAGE(error.code() == code, std::string(error.what()));
    check_mentions(error.what(), parts);
  }
}

/// Changes, cuts or repeats a few places of `bytes`, for seeded fuzzing.
inline std::string mutate(std::string bytes, std::mt19937& random) {
  for (std::size_t edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    switch (random() % 5) {
      case 0:
        bytes[at] = static_cast<char>(random());
        break;
      case 1:
        bytes[at] = static_cast<char>('0' + random() % 10);
        break;
      case 2:
        bytes.erase(at, 1 + random() % 8);
        break;
      case 3:
        bytes.insert(random() % bytes.size(), bytes.substr(at, 1 + random() % 16));
        break;
      default:
        bytes[at] = bytes[random() % bytes.size()];
    }
  }
  return bytes;
}

}  // namespace askwell::test
