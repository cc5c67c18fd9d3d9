#pragma once

#include <cstdint>
#include <string_view>

namespace askwell {

/// XXH3. Pass an earlier hash as `seed` to chain. It detects damage, not tampering.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace askwell
