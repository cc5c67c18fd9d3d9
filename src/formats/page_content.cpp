#include "formats/page_content.hpp"

#include <algorithm>
#include <vector>

#include "formats/html_document.hpp"
#include "formats/plain_text.hpp"

namespace askwell {
namespace {

std::string attribute(const GumboElement& element, const char* name) {
  const GumboAttribute* found = gumbo_get_attribute(&element.attributes, name);
  return found == nullptr ? "" : ascii_lower(trim(found->value));
}

bool is_main(const GumboElement& element) {
  return element.tag == GUMBO_TAG_MAIN || attribute(element, "role") == "main";
}

bool is_invisible(const GumboElement& element) {
  const std::string style = replace_all(attribute(element, "style"), " ", "");
  const bool hidden = gumbo_get_attribute(&element.attributes, "hidden") != nullptr;
  return (hidden && attribute(element, "hidden") != "until-found") ||
         attribute(element, "aria-hidden") == "true" || style.contains("display:none") ||
         style.contains("visibility:hidden") || element.tag == GUMBO_TAG_TITLE;
}

/// Pages from before <nav> say it with a class or an id.
bool is_named_as_furniture(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_DIV && element.tag != GUMBO_TAG_UL && element.tag != GUMBO_TAG_OL)
    return false;
  const std::string names = attribute(element, "class") + ' ' + attribute(element, "id");
  const std::vector<std::string_view> words = split_at(names, " \t\n");
  return std::any_of(words.begin(), words.end(), [](std::string_view name) {
    return is_one_of(
        name, {"nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "sidebar", "footer"});
  });
}

/// Visits elements in order, and those inside one if `enter` returns true for it.
template <class Enter>
void walk(const GumboNode& node, std::size_t depth_left, const Enter& enter) {
  if (node.type != GUMBO_NODE_ELEMENT || depth_left == 0 || !enter(node)) return;
  for (const GumboNode* child : children_of(node.v.element)) walk(*child, depth_left - 1, enter);
}

}  // namespace

bool holds_content(const GumboElement& element) {
  return element.tag == GUMBO_TAG_ARTICLE || element.tag == GUMBO_TAG_SECTION || is_main(element);
}

bool is_furniture(const GumboElement& element, bool in_content) {
  // A script may show the whole page once it has loaded.
  if (element.tag == GUMBO_TAG_HTML || element.tag == GUMBO_TAG_BODY) return false;
  if (!in_content && (element.tag == GUMBO_TAG_HEADER || element.tag == GUMBO_TAG_ASIDE))
    return true;
  return is_invisible(element) || is_named_as_furniture(element) ||
         is_one_of(attribute(element, "role"),
                   {"navigation", "banner", "contentinfo", "complementary", "search", "dialog"});
}

const GumboNode* find_content(const GumboNode& root, const Limits& limits) {
  std::vector<const GumboNode*> mains;
  std::vector<const GumboNode*> articles;
  walk(root, limits.max_nesting, [&](const GumboNode& node) {
    const GumboElement& element = node.v.element;
    if (is_furniture(element, false) || element.tag == GUMBO_TAG_NAV ||
        element.tag == GUMBO_TAG_FOOTER)
      return false;
    if (!is_main(element) && element.tag != GUMBO_TAG_ARTICLE) return true;
    (is_main(element) ? mains : articles).push_back(&node);
    return false;
  });
  const std::vector<const GumboNode*>& found = mains.empty() ? articles : mains;
  return found.size() == 1 ? found.front() : nullptr;
}

std::string find_title(const GumboNode& root, const Limits& limits) {
  std::string title;
  walk(root, limits.max_nesting, [&](const GumboNode& node) {
    const auto children = children_of(node.v.element);
    if (node.v.element.tag == GUMBO_TAG_TITLE && title.empty() && !children.empty() &&
        children.front()->type == GUMBO_NODE_TEXT)
      title = single_spaced(children.front()->v.text.text);
    return title.empty();
  });
  return title;
}

}  // namespace askwell
