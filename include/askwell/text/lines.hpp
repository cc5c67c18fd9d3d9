#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace askwell {

/// Calls `visit(line, number)` for each line, without its LF or CRLF. Numbers start at 1.
template <class Visit>
void for_each_line(std::string_view text, const Visit& visit) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    visit(line, number);
  }
}

}  // namespace askwell
