#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "askwell/support/error.hpp"

namespace askwell {

/// The names of an enumeration's values, in order, as options and files spell them.
template <class Enum, std::size_t Count>
struct Names {
  std::string_view subject;
  std::array<std::string_view, Count> names;

  [[nodiscard]] constexpr std::string_view operator[](Enum value) const {
    return names.at(static_cast<std::size_t>(value));
  }

  [[nodiscard]] Enum parse(std::string_view name) const {
    std::string known;
    for (std::size_t i = 0; i < Count; ++i) {
      if (names[i] == name) return static_cast<Enum>(i);
      known.append(i == 0 ? "" : ", ").append(names[i]);
    }
    fail(ErrorCode::invalid_argument, "unknown {} '{}' (choose from: {})", subject, name, known);
  }
};

}  // namespace askwell
