#include "support/json.hpp"

#include <charconv>

#include <algorithm>
#include <type_traits>

// This recurses, as copying and printing do. `parse_json` bounds the depth.
template <>
void askwell::Json::json_value::destroy(value_t t) {
  if (t == value_t::object) delete object;
  if (t == value_t::array) delete array;
  if (t == value_t::string) delete string;
  if (t == value_t::binary) delete binary;
}

#ifdef ASKWELL_MEND_JSON_LISTS
template <>
askwell::Json::basic_json(initializer_list_t init, bool type_deduction, value_t manual_type)
    : basic_json(!type_deduction ? manual_type
                 : std::ranges::all_of(init,
                                       [](const auto& item) {
                                         return item->is_array() && item->size() == 2 &&
                                                item->front().is_string();
                                       })
                     ? value_t::object
                     : value_t::array) {
  for (const auto& item : init) {
    basic_json value = item.moved_or_copied();
    if (is_object()) {
      emplace(std::move(value.at(0).get_ref<std::string&>()), std::move(value.at(1)));
    } else {
      push_back(std::move(value));
    }
  }
}
#endif

namespace askwell {
namespace {

/// The parser has no such limit, and copying or printing a value recurses.
void check_nesting(std::string_view text, std::size_t limit) {
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted) {
      i += c == '\\' ? 1 : 0;
    } else if (c == ']' || c == '}') {
      depth -= depth > 0 ? 1 : 0;
    } else if ((c == '[' || c == '{') && ++depth > limit) {
      fail(ErrorCode::limit_exceeded, "line {}: nested deeper than the limit max_nesting ({})",
           1 + std::count(text.begin(), text.begin() + i, '\n'), limit);
    }
  }
}

}  // namespace

Json parse_json(std::string_view text, const Limits& limits) {
  check_nesting(text, limits.max_nesting);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    // Drops the exception's name, and an excerpt that may be huge or not UTF-8.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    fail(ErrorCode::bad_file, "not valid JSON: {}",
         cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200)));
  }
}

const Json* find_member(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

void fail_on_member(const Json& object, std::string_view key, std::string_view wanted) {
  const Json* value = find_member(object, key);
  if (value == nullptr) fail(ErrorCode::bad_file, "\"{}\" is missing", key);
  fail(ErrorCode::bad_file, "\"{}\" must be {}, but is of type {}", key, wanted,
       value->type_name());
}

template <class T>
std::optional<T> optional_member(const Json& object, std::string_view key) {
  const Json* value = find_member(object, key);
  if (value == nullptr) return std::nullopt;
  if constexpr (std::is_same_v<T, bool>) {
    if (!value->is_boolean()) fail_on_member(object, key, "true or false");
  } else if constexpr (std::is_same_v<T, std::size_t>) {
    if (!value->is_number_unsigned()) fail_on_member(object, key, "a whole number from 0");
  } else if constexpr (std::is_same_v<T, double>) {
    if (!value->is_number()) fail_on_member(object, key, "a number");
  } else {
    if (!value->is_string()) fail_on_member(object, key, "a string");
  }
  return value->get<T>();
}

template std::optional<bool> optional_member(const Json&, std::string_view);
template std::optional<std::size_t> optional_member(const Json&, std::string_view);
template std::optional<double> optional_member(const Json&, std::string_view);
template std::optional<std::string> optional_member(const Json&, std::string_view);

std::string to_hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::optional<std::uint64_t> hash_member(const Json& json, std::string_view key) {
  const auto text = optional_member<std::string>(json, key);
  if (!text) return std::nullopt;
  std::uint64_t hash = 0;
  std::from_chars(text->data(), text->data() + text->size(), hash, 16);
  return hash;
}

const Json& array_member(const Json& object, std::string_view key) {
  const Json* value = find_member(object, key);
  if (value == nullptr || !value->is_array()) fail_on_member(object, key, "an array");
  return *value;
}

const Json& object_member(const Json& object, std::string_view key) {
  const Json* value = find_member(object, key);
  if (value == nullptr || !value->is_object()) fail_on_member(object, key, "an object");
  return *value;
}

}  // namespace askwell
