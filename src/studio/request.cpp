#include "studio/request.hpp"

#include <unistd.h>

#include <array>

#include "support/descriptor.hpp"

namespace askwell::studio {

std::optional<std::string> Request::optional_text(std::string_view name) const {
  std::optional<std::string> value = field<std::string>(name);
  if (value && value->contains('\0')) fail(ErrorCode::invalid_argument, "\"{}\" holds a NUL", name);
  return value;
}

std::string Request::text(std::string_view name) const {
  std::optional<std::string> value = optional_text(name);
  if (!value) fail(ErrorCode::invalid_argument, "\"{}\" is missing", name);
  if (trim(*value).empty()) fail(ErrorCode::invalid_argument, "\"{}\" is empty", name);
  return *std::move(value);
}

std::size_t Request::number(std::string_view name) const {
  return from_caller([&] { return member<std::size_t>(fields, name); });
}

std::optional<std::size_t> Request::optional_number(std::string_view name) const {
  return field<std::size_t>(name);
}

std::size_t Request::count(std::string_view name, std::size_t fallback, std::size_t most) const {
  const std::size_t value = optional_number(name).value_or(fallback);
  check_range(fmt::format("\"{}\"", name), static_cast<double>(value), 1,
              static_cast<double>(most));
  return value;
}

bool Request::flag(std::string_view name) const { return field<bool>(name).value_or(false); }

const std::string& Request::person() const {
  if (contributor.empty())
    fail(ErrorCode::invalid_argument, "the header X-Contributor must say who this is");
  return contributor;
}

std::string new_secret() {
  std::array<std::uint64_t, 2> bits{};
  if (::getentropy(bits.data(), sizeof bits) != 0) fail_on_file("read", "random numbers");
  return to_hex(bits[0]) + to_hex(bits[1]);
}

}  // namespace askwell::studio
