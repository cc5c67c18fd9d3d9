#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// What Stack Exchange's dumps leave unsaid.
namespace askwell::stack_exchange {

/// "https://HOST" for the given site, else for the one that the path names, else nothing.
std::string site_address(std::string_view given, const std::filesystem::path& dump);

/// The licence of what was posted on a date such as "2015-01-27T20:09:32.720".
std::string_view licence_on(std::string_view date);

}  // namespace askwell::stack_exchange
