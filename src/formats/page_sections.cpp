#include "formats/page_sections.hpp"

#include <md4c-html.h>

#include <algorithm>
#include <limits>
#include <new>
#include <span>

#include "formats/html_document.hpp"
#include "formats/plain_text.hpp"
#include "formats/tree.hpp"

namespace askwell {
namespace {

std::span<void* const> children_of(const GumboElement& element) {
  return {element.children.data, element.children.length};
}

int heading_level(GumboTag tag) {
  if (tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6) return 1 + tag - GUMBO_TAG_H1;
  return tag == GUMBO_TAG_SUMMARY || tag == GUMBO_TAG_DT ? kTermLevel : 0;
}

/// The sign that site generators put in a heading to link to it.
bool is_permalink(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_A || element.children.length != 1) return false;
  const auto& child = *static_cast<const GumboNode*>(children_of(element).front());
  return child.type == GUMBO_NODE_TEXT && is_one_of(child.v.text.text, {"#", "\u00B6", "\u00A7"});
}

bool is_not_content(std::string_view name) {
  return is_one_of(name, {"head", "script", "style", "nav", "footer", "noscript", "iframe",
                          "select", "textarea"});
}

/// What sets an element apart from the text around it.
std::string_view gap_around(std::string_view name) {
  if (is_one_of(name, {"td", "th"})) return " ";
  if (is_one_of(name, {"br", "li", "tr"})) return "\n";
  const bool block = is_one_of(name, {"p", "div", "ul", "ol", "dd", "pre", "table", "blockquote",
                                      "hr", "section", "article", "aside", "figure", "address"});
  return block ? "\n\n" : "";
}

class SectionWriter {
 public:
  SectionWriter(const Limits& limits, const LineFinder& line_at)
      : limits_(limits), line_at_(line_at) {}

  std::vector<PageSection> write(const GumboNode& root) {
    visit(root, 1);
    for (PageSection& section : sections_) {
      section.heading = std::string(trim_spaces(section.heading));
      section.text = std::string(trim_spaces(section.text));
    }
    std::erase_if(sections_, [](const PageSection& section) {
      return section.heading.empty() && section.text.empty();
    });
    return std::move(sections_);
  }

 private:
  void visit(const GumboNode& node, std::size_t depth) {
    if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE) {
      add_text(node.v.text.text);
    } else if (node.type == GUMBO_NODE_ELEMENT) {
      visit_element(node.v.element, depth);
    }
  }

  void visit_element(const GumboElement& element, std::size_t depth) {
    const std::size_t offset = element.start_pos.offset;
    if (depth > limits_.max_nesting) fail_on_nesting(line_at_(offset), limits_);
    const std::string_view name = gumbo_normalized_tagname(element.tag);
    if (is_not_content(name) || is_permalink(element)) return;
    const int level = in_heading_ ? 0 : heading_level(element.tag);
    if (level != 0) {
      sections_.push_back({.level = level, .line = line_at_(offset)});
      in_heading_ = true;
    }
    const bool was_preformatted = preformatted_;
    preformatted_ = preformatted_ || name == "pre";
    if (marker_.empty()) add_gap(gap_around(name));
    const std::size_t text_start = sections_.back().text.size();
    std::size_t items = 0;
    for (const void* each : children_of(element)) {
      const auto& child = *static_cast<const GumboNode*>(each);
      const bool item = child.type == GUMBO_NODE_ELEMENT && child.v.element.tag == GUMBO_TAG_LI;
      if (item) {
        add_gap("\n");
        marker_ = name == "ol" ? fmt::format("{}. ", ++items) : "- ";
      }
      visit(child, depth + 1);
      if (item) marker_.clear();
    }
    if (name == "a" && !in_heading_) add_address(element, text_start);
    add_gap(gap_around(name));
    preformatted_ = was_preformatted;
    if (level != 0) in_heading_ = false;
    if (!in_heading_ && is_one_of(name, {"details", "dl"}))
      sections_.push_back(
          {.line = line_at_(std::max<std::size_t>(offset, element.end_pos.offset))});
  }

  /// "See here" is no answer without its address. One within the page, or a script, leads nowhere.
  void add_address(const GumboElement& link, std::size_t text_start) {
    const GumboAttribute* href = gumbo_get_attribute(&link.attributes, "href");
    const std::string_view address = href != nullptr ? trim(href->value) : "";
    const std::string_view text = sections_.back().text;
    if (address.empty() || address.starts_with('#') ||
        ascii_lower(address).starts_with("javascript:") || text.size() <= text_start)
      return;
    const std::string_view shown = trim(text.substr(text_start));
    if (address == shown || address == fmt::format("mailto:{}", shown)) return;
    sections_.back().text += fmt::format(" ({})", address);
  }

  void add_gap(std::string_view gap) {
    if (gap.size() > gap_.size() || (gap == "\n" && gap_ == " ")) gap_ = gap;
  }

  void add_text(std::string_view text) {
    std::string& target = in_heading_ ? sections_.back().heading : sections_.back().text;
    for (const char byte : text) {
      if (!preformatted_ && trim({&byte, 1}).empty()) {
        add_gap(" ");
        continue;
      }
      if (!gap_.empty() && !target.empty() && !target.ends_with("\n\n"))
        target += in_heading_ ? " " : gap_.substr(target.ends_with('\n') ? 1 : 0);
      if (!in_heading_) target += marker_;
      gap_ = {};
      marker_.clear();
      target += byte;
    }
  }

  const Limits& limits_;
  const LineFinder& line_at_;
  std::vector<PageSection> sections_{1};
  /// These two wait for text, so that no section starts or ends with them.
  std::string_view gap_;
  std::string marker_;
  bool in_heading_ = false;
  bool preformatted_ = false;
};

std::vector<PageSection> split(std::string_view html, const Limits& limits,
                               const LineFinder& line_at) {
  return SectionWriter(limits, line_at).write(HtmlDocument(html, limits, line_at).root());
}

/// md4c reports no positions, but hands text over as pointers into its input.
struct RenderedMarkdown {
  struct Piece {
    std::size_t html_end;
    std::size_t source_start;
  };

  std::string_view source;
  std::string html{};
  std::vector<Piece> pieces{};

  void append(const char* text, std::size_t size) {
    html.append(text, size);
    if (std::greater_equal()(text, source.data()) &&
        std::less()(text, source.data() + source.size())) {
      pieces.push_back({html.size(), static_cast<std::size_t>(text - source.data())});
    }
  }

  [[nodiscard]] std::size_t source_offset(std::size_t offset) const {
    const auto piece = std::partition_point(pieces.begin(), pieces.end(),
                                            [&](Piece each) { return each.html_end <= offset; });
    return piece == pieces.end() ? source.size() : piece->source_start;
  }
};

/// A static site's settings would otherwise be read as an underlined heading.
std::string_view without_front_matter(std::string_view markdown) {
  constexpr std::string_view kEnd = "\n---\n";
  if (!markdown.starts_with("---\n")) return markdown;
  const std::size_t end = markdown.find(kEnd);
  const std::string_view first_line = markdown.substr(4, markdown.find('\n', 4) - 4);
  const bool settings = contains(first_line, ":") && !first_line.starts_with('#');
  return settings && end != std::string_view::npos ? markdown.substr(end + kEnd.size()) : markdown;
}

}  // namespace

std::vector<PageSection> html_sections(std::string_view html, const Limits& limits) {
  LineCounter lines(html);
  return split(html, limits, [&](std::size_t offset) { return lines.line_at(offset); });
}

std::vector<PageSection> markdown_sections(std::string_view markdown, const Limits& limits) {
  check_size("the page", markdown.size(), std::numeric_limits<MD_SIZE>::max(), "of Markdown");
  // A no-break space, as pasted from a web page, would undo a heading.
  const std::string source = replace_all(markdown, "#\u00A0", "# ");
  const std::string_view body = without_front_matter(source);
  RenderedMarkdown rendered{source};
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* state) {
    static_cast<RenderedMarkdown*>(state)->append(text, size);
  };
  if (md_html(body.data(), static_cast<MD_SIZE>(body.size()), append, &rendered,
              MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0) != 0) {
    throw std::bad_alloc();  // Any text is valid Markdown.
  }
  LineCounter lines(source);
  return split(rendered.html, limits,
               [&](std::size_t offset) { return lines.line_at(rendered.source_offset(offset)); });
}

}  // namespace askwell
