#pragma once

#include <cstddef>
#include <string_view>

namespace askwell {

/// The CRLF, CR or LF that `text` starts with, or else nothing.
inline std::string_view leading_line_end(std::string_view text) {
  if (text.starts_with("\r\n")) return text.substr(0, 2);
  return text.substr(0, text.starts_with('\r') || text.starts_with('\n') ? 1 : 0);
}

/// Calls `visit(line, end)` for each line. Only the last can have an empty `end`.
template <class Visit>
void for_each_line_and_end(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    std::size_t size = 0;
    while (size < text.size() && text[size] != '\r' && text[size] != '\n') ++size;
    const std::string_view end = leading_line_end(text.substr(size));
    visit(text.substr(0, size), end);
    text.remove_prefix(size + end.size());
  }
}

}  // namespace askwell
