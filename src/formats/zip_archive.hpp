#pragma once

#include <map>
#include <string>
#include <string_view>

#include "askwell/support/limits.hpp"

namespace askwell {

inline bool is_zip(std::string_view bytes) {
  return bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06");
}

/// The bytes of each file, by its name. Nothing is written to disk.
std::map<std::string, std::string> unpack_zip(std::string_view bytes, const Limits& limits);

}  // namespace askwell
