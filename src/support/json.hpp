#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "askwell/support/error.hpp"
#include "askwell/support/limits.hpp"

namespace askwell {

/// Makes Json a type of our own, so that a host's nlohmann::json is untouched by what follows.
template <class T, class Enable>
struct JsonSerializer : nlohmann::adl_serializer<T, Enable> {};

using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, double, std::allocator, JsonSerializer>;

}  // namespace askwell

/// The library's own allocates, inside a destructor, which ends the process when memory is short.
template <>
void askwell::Json::json_value::destroy(value_t t);

#if NLOHMANN_JSON_VERSION_MINOR == 11 && NLOHMANN_JSON_VERSION_PATCH < 3
#define ASKWELL_MEND_JSON_LISTS
/// The library's own leaks an object that it cannot finish.
template <>
askwell::Json::basic_json(initializer_list_t init, bool type_deduction, value_t manual_type);
#endif

namespace askwell {

/// An error gives the line and column. Callers add the file with `with_place`.
Json parse_json(std::string_view text, const Limits& limits = {});

/// The member, or null if it is absent, null, or `object` is not an object.
const Json* find_member(const Json& object, std::string_view key);

[[noreturn]] void fail_on_member(const Json& object, std::string_view key, std::string_view wanted);

/// `T` is bool, std::size_t, double or std::string.
template <class T>
std::optional<T> optional_member(const Json& object, std::string_view key);

template <class T>
T member(const Json& object, std::string_view key) {
  std::optional<T> value = optional_member<T>(object, key);
  if (!value) fail_on_member(object, key, {});
  return *std::move(value);
}

/// Hashes are written as hexadecimal text, since JavaScript would round them as numbers.
std::string to_hex(std::uint64_t hash);
std::optional<std::uint64_t> hash_member(const Json& json, std::string_view key);

const Json& array_member(const Json& object, std::string_view key);
const Json& object_member(const Json& object, std::string_view key);

}  // namespace askwell
