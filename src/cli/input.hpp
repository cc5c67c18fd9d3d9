#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "cli/arguments.hpp"

namespace askwell::cli {

struct InputRules {
  std::size_t limit;
  std::string_view limit_name;
  bool keep_blank_lines = false;
  bool one_at_a_time = false;  ///< For an answer that depends on the one before.
};

inline InputRules question_rules(const Arguments& arguments) {
  return {arguments.input.limits.max_question_bytes, "max_question_bytes"};
}

/// Hands `answer` the command's text, or else the lines of standard input: as many at once as are
/// waiting, so that a file is batched and a person is answered at once. `answer` must print nothing
/// if it throws. A bad line ends the run, after the results of the lines before it.
void for_each_batch(const Arguments& arguments, const InputRules& rules,
                    const std::function<void(std::span<const std::string_view>)>& answer);

}  // namespace askwell::cli
