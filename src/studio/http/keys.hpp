#pragma once

#include <filesystem>
#include <string_view>

#include "studio/options.hpp"

namespace askwell::studio {

/// Whether a host's name or address, without brackets or a port, can only mean this machine.
bool is_loopback(std::string_view host);

/// Refuses weak keys, and an address beyond loopback with no access key. A missing admin key is
/// read from `file`, or made and saved there.
ServerOptions with_checked_keys(ServerOptions options, const std::filesystem::path& file);

/// Its time does not show how much of `key` was guessed. No text matches an empty key.
bool matches_key(std::string_view given, std::string_view key);

}  // namespace askwell::studio
