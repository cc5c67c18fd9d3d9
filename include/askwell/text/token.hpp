#pragma once

#include <cstdint>

namespace askwell {

using TokenId = std::uint32_t;

/// A half-open range of bytes in the original text.
struct ByteRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// A token, and the half-open range of bytes that it came from.
struct Token {
  TokenId id;
  std::uint32_t begin;
  std::uint32_t end;
  bool continues_word = false;  ///< No answer starts here, or ends just before.

  bool operator==(const Token&) const = default;
};

}  // namespace askwell
