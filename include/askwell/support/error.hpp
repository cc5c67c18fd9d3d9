#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace askwell {

/// The values are those of askwell_status in the C ABI.
enum class ErrorCode {
  invalid_argument = 1,
  invalid_text = 2,
  not_found = 3,
  bad_file = 4,
  unsupported = 5,
  limit_exceeded = 6,
  io = 7,
  cancelled = 8,
  busy = 11,  ///< A queue is full. The same call may work later.
};

/// What the library throws, std::bad_alloc aside.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `action`. If it throws an Error, `place()` goes before the message.
template <class Place, class Action>
decltype(auto) with_place(Place&& place, Action&& action) {
  try {
    return action();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cancelled) throw;
    fail(error.code(), "{}: {}", place(), error.what());
  }
}

}  // namespace askwell
