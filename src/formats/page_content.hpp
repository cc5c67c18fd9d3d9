#pragma once

#include <gumbo.h>

#include <string>

#include "askwell/support/limits.hpp"

/// Tells what a page is about from the site around it.
namespace askwell {

/// Whether a <header> or an <aside> in this element belongs to the text, not to the site.
bool holds_content(const GumboElement& element);

/// Whether the element is hidden, or is part of the site: a menu, a banner, a sidebar.
bool is_furniture(const GumboElement& element, bool in_content);

/// The page's <main>, else its only <article>, else null.
const GumboNode* find_content(const GumboNode& root, const Limits& limits);

/// The text of the page's <title>.
std::string find_title(const GumboNode& root, const Limits& limits);

}  // namespace askwell
