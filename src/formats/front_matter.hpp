#pragma once

#include <cstddef>
#include <string_view>

#include "formats/plain_text.hpp"

namespace askwell {

/// A static site's settings, which would otherwise be read as an underlined heading.
struct FrontMatter {
  std::string_view settings;  ///< Empty if there are none.
  std::string_view body;
};

struct FrontMatterSyntax {
  std::string_view fence = "---";  ///< The line above and below the settings.
  std::string_view sign = ":";     ///< Between the first setting's name and its value.
  std::string_view padding{};      ///< What may follow a fence on its line.
};

inline FrontMatter split_front_matter(std::string_view markdown,
                                      const FrontMatterSyntax& syntax = {}) {
  std::size_t at = 0;
  const auto next_line = [&] {
    const std::string_view line = markdown.substr(at, markdown.find_first_of("\r\n", at) - at);
    at += line.size();
    at += markdown.substr(at).starts_with("\r\n") ? 2 : 1;
    return line.substr(0, line.find_last_not_of(syntax.padding) + 1);
  };
  const FrontMatter none{{}, markdown};
  if (next_line() != syntax.fence || at >= markdown.size()) return none;
  const std::size_t start = at;
  const std::string_view first = next_line();
  if (!first.contains(syntax.sign) || first.starts_with('#')) return none;
  for (std::size_t end = at; at < markdown.size(); end = at) {
    if (next_line() == syntax.fence && at <= markdown.size())
      return {markdown.substr(start, end - start), markdown.substr(at)};
  }
  return none;
}

}  // namespace askwell
