#pragma once

#include "askwell.h"
#include "support/helpers.hpp"

namespace askwell::test {

inline askwell_text text(std::string_view value) { return {value.data(), value.size()}; }
inline std::string to_string(askwell_text value) { return {value.data, value.length}; }

/// Checks that `call(error)` fails with this status and with `cause` in its message.
template <class Call>
void check_status(askwell_status status, std::string_view cause, const Call& call) {
  askwell_error* error = nullptr;
  CHECK(call(&error) == status);
  check_mentions(askwell_error_message(error), {cause});
  askwell_error_free(error);
  CHECK(call(nullptr) == status);
}

}  // namespace askwell::test
