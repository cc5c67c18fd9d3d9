#include "formats/html_document.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "formats/page_budget.hpp"
#include "formats/plain_text.hpp"
#include "formats/tree.hpp"

namespace askwell {
namespace {

bool needs_no_end_tag(std::string_view name) {
  return is_one_of(name, {"a",     "area", "base",  "br", "col",    "dd",    "dt",     "embed",
                          "hr",    "img",  "input", "li", "link",   "meta",  "option", "p",
                          "param", "td",   "th",    "tr", "source", "track", "wbr"});
}

/// Gumbo has no such limit, and takes time in the square of the depth. This count of open tags
/// can fall short of the tree's depth, which those who walk the tree check.
void check_open_tags(std::string_view text, const Limits& limits, const LineFinder& line_at) {
  std::vector<std::string_view> open;
  for (std::size_t at = 0; (at = text.find('<', at)) != std::string_view::npos;) {
    const std::size_t start = at++;
    const bool closing = text.substr(at).starts_with('/');
    at += closing ? 1 : 0;
    const std::string_view name = text.substr(at, text.find_first_of(" \t\r\n/<>", at) - at);
    if (name.starts_with("!--")) {
      at = text.find("-->", at);
    } else if (closing) {
      const auto match = std::find(open.rbegin(), open.rend(), name);
      if (match != open.rend()) open.erase(std::prev(match.base()), open.end());
    } else if (is_one_of(name, {"script", "style", "textarea"})) {
      at = text.find("</" + std::string(name), at);
    } else if (!name.empty() && name[0] >= 'a' && name[0] <= 'z' && !needs_no_end_tag(name)) {
      at = text.find('>', at);
      const bool empty = at == std::string_view::npos || text[at - 1] == '/';
      if (!empty) open.push_back(name);
      if (open.size() > limits.max_nesting) fail_on_nesting(line_at(start), limits);
    }
  }
}

/// Gumbo 0.10 aborts on some malformed SVG and MathML, so it is shown neither. Offsets are kept.
void hide_foreign_content(std::string& html, std::string_view lower) {
  constexpr std::size_t kNone = std::string_view::npos;
  for (std::size_t at = 0; (at = lower.find("<math", at)) != kNone; ++at)
    html.replace(at + 1, 4, "span");
  for (std::size_t at = 0; (at = lower.find("</math", at)) != kNone; ++at)
    html.replace(at + 2, 4, "span");
  for (std::size_t at = lower.find("<svg"), next = 0; at != kNone; at = next) {
    next = lower.find("<svg", at + 1);
    const std::string_view drawing = lower.substr(at, next - at);
    const std::size_t end = drawing.find("</svg>");
    if (end != kNone) html.replace(at + 4, end - 4, end - 4, ' ');
    html.replace(at + 1, 3, "img");
  }
}

/// Gumbo lets the number of a character reference overflow, and then writes bytes that are not
/// UTF-8. One as long that is just past Unicode gives U+FFFD, as the standard asks.
void cap_character_references(std::string& html) {
  for (std::size_t at = 0; (at = html.find("&#", at)) != std::string::npos;) {
    at += 2;
    const bool hex = ascii_lower(html[at]) == 'x';
    const std::size_t first =
        std::min(html.find_first_not_of('0', at + (hex ? 1 : 0)), html.size());
    const char* digits = hex ? "0123456789abcdefABCDEF" : "0123456789";
    const std::size_t count = std::min(html.find_first_not_of(digits, first), html.size()) - first;
    const std::string_view past_unicode = hex ? "110000" : "1114112";
    if (count > past_unicode.size())
      html.replace(first, count,
                   std::string(count - past_unicode.size(), '0').append(past_unicode));
  }
}

}  // namespace

HtmlDocument::HtmlDocument(std::string_view html, const Limits& limits, const LineFinder& line_at)
    : html_(html) {
  const std::string lower = ascii_lower(html);
  check_open_tags(lower, limits, line_at);
  hide_foreign_content(html_, lower);
  cap_character_references(html_);
  GumboOptions options = kGumboDefaultOptions;
  struct Supply {
    std::pmr::memory_resource& memory;
    PageBudget budget;
  } supply{memory_, PageBudget(html.size())};
  options.userdata = &supply;
  options.allocator = [](void* state, std::size_t size) {
    auto& own = *static_cast<Supply*>(state);
    own.budget.spend(size);
    return own.memory.allocate(std::max<std::size_t>(size, 1));
  };
  options.deallocator = [](void* /*memory*/, void* /*block*/) {};
  options.max_errors = 0;  // Each would hold a copy of the open tags.
  root_ = gumbo_parse_with_options(&options, html_.data(), html_.size())->root;
}

}  // namespace askwell
