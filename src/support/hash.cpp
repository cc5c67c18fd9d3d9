#include "askwell/support/hash.hpp"

#include <xxhash.h>
#ifdef ASKWELL_XXHASH_DISPATCHES
#include <xxh_x86dispatch.h>
#endif

namespace askwell {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace askwell
