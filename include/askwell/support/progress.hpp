#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace askwell {

/// Told how far a long call has come, on the thread that made the call. May be empty.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

}  // namespace askwell
