#include "askwell/version.hpp"

namespace askwell {

const char* version() noexcept { return ASKWELL_VERSION_TEXT; }

}  // namespace askwell
