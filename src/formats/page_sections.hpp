#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/search/document.hpp"
#include "askwell/support/limits.hpp"

namespace askwell {

/// The level of a <summary> or a <dt>, below those of <h1> to <h6>.
inline constexpr int kTermLevel = 7;

/// A heading and the plain text from it to the next heading.
struct PageSection {
  /// Empty for the text before the first heading, and for that after a <details> or a <dl>.
  std::string heading{};
  std::string text{};  ///< Paragraphs are set apart by an empty line.
  int level = kTermLevel;
  std::size_t line = 1;
  std::vector<Origin> origins{};  ///< Only from `html_content`.
};

/// For a FAQ: the whole page, with the address after each link.
std::vector<PageSection> html_sections(std::string_view html, const Limits& limits);
std::vector<PageSection> markdown_sections(std::string_view markdown, const Limits& limits);

struct PageContent {
  std::string title;  ///< From <title>.
  std::vector<PageSection> sections;
};

/// For quoting: only what a reader sees of the page's own text, traced to its bytes.
PageContent html_content(std::string_view html, const Limits& limits);

/// The same text for a piece of HTML, with its headings as paragraphs.
std::string html_text(std::string_view html, const Limits& limits);

}  // namespace askwell
