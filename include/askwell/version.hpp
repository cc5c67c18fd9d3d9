#pragma once

namespace askwell {

/// The release of the library that is linked, as "major.minor.patch".
const char* version() noexcept;

}  // namespace askwell
