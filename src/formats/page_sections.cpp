#include "formats/page_sections.hpp"

#include <md4c-html.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <limits>
#include <new>

#include "formats/front_matter.hpp"
#include "formats/html_document.hpp"
#include "formats/html_origins.hpp"
#include "formats/page_budget.hpp"
#include "formats/page_content.hpp"
#include "formats/plain_text.hpp"
#include "formats/tree.hpp"

namespace askwell {
namespace {

enum class Purpose { faq, quoting };

int heading_level(GumboTag tag, Purpose purpose) {
  if (tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6) return 1 + tag - GUMBO_TAG_H1;
  // Outside a FAQ, a term is often the answer, and a heading cannot be quoted.
  const bool term = tag == GUMBO_TAG_DT && purpose == Purpose::faq;
  return tag == GUMBO_TAG_SUMMARY || term ? kTermLevel : 0;
}

/// The sign that site generators put in a heading to link to it.
bool is_permalink(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_A || element.children.length != 1) return false;
  const GumboNode& child = *children_of(element).front();
  return child.type == GUMBO_NODE_TEXT && is_one_of(child.v.text.text, {"#", "\u00B6", "\u00A7"});
}

bool is_not_content(std::string_view name) {
  return is_one_of(name, {"head", "script", "style", "nav", "footer", "noscript", "iframe",
                          "select", "textarea"});
}

/// What sets an element apart from the text around it.
std::string_view gap_around(std::string_view name, Purpose purpose) {
  if (is_one_of(name, {"td", "th"})) return " ";
  if (is_one_of(name, {"br", "li", "tr"})) return "\n";
  if (purpose == Purpose::quoting) {
    if (is_one_of(name, {"dt", "dd"})) return "\n";
    if (is_one_of(name, {"dl", "header", "main", "caption", "figcaption", "center", "fieldset"}))
      return "\n\n";
  }
  const bool block = is_one_of(name, {"p", "div", "ul", "ol", "dd", "pre", "table", "blockquote",
                                      "hr", "section", "article", "aside", "figure", "address"});
  return block ? "\n\n" : "";
}

class SectionWriter {
 public:
  SectionWriter(Purpose purpose, const Limits& limits, const LineFinder& line_at,
                HtmlOrigins* origins = nullptr)
      : purpose_(purpose), limits_(limits), line_at_(line_at), origins_(origins) {}

  std::vector<PageSection> write(const GumboNode& root) {
    visit(root, 1);
    for (PageSection& section : sections_) {
      section.heading = std::string(trim_spaces(section.heading));
      const std::string_view text = trim_spaces(section.text);
      if (origins_ == nullptr) {
        section.text = std::string(text);
      } else {
        HtmlOrigins::truncate(section.origins, section.text, text.size());
      }
    }
    std::erase_if(sections_, [](const PageSection& section) {
      return section.heading.empty() && section.text.empty();
    });
    return std::move(sections_);
  }

 private:
  void visit(const GumboNode& node, std::size_t depth) {
    if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE) {
      add_text(node.v.text);
    } else if (node.type == GUMBO_NODE_ELEMENT) {
      visit_element(node.v.element, depth);
    }
  }

  void visit_element(const GumboElement& element, std::size_t depth) {
    const std::size_t offset = element.start_pos.offset;
    if (depth > limits_.max_nesting) fail_on_nesting(line_at_(offset), limits_);
    const std::string_view name = gumbo_normalized_tagname(element.tag);
    if (is_not_content(name) || is_permalink(element)) return;
    const bool faq = purpose_ == Purpose::faq;
    if (!faq && is_furniture(element, in_content_)) return;
    const bool was_in_content = in_content_;
    in_content_ = in_content_ || (!faq && holds_content(element));
    const int level = in_heading_ ? 0 : heading_level(element.tag, purpose_);
    if (level != 0) {
      sections_.push_back({.level = level, .line = line_at_(offset)});
      in_heading_ = true;
    }
    const bool was_preformatted = preformatted_;
    preformatted_ = preformatted_ || name == "pre";
    if (marker_.empty()) add_gap(gap_around(name, purpose_));
    const std::size_t text_start = sections_.back().text.size();
    const GumboAttribute* first =
        name == "ol" ? gumbo_get_attribute(&element.attributes, "start") : nullptr;
    long items =
        first != nullptr
            ? std::clamp(std::strtol(first->value, nullptr, 10), -1'000'000L, 1'000'000L) - 1
            : 0;
    for (const GumboNode* each : children_of(element)) {
      const GumboNode& child = *each;
      const bool item = child.type == GUMBO_NODE_ELEMENT && child.v.element.tag == GUMBO_TAG_LI;
      if (item) {
        add_gap("\n");
        marker_ = name == "ol" ? fmt::format("{}. ", ++items) : "- ";
      }
      visit(child, depth + 1);
      if (item) marker_.clear();
    }
    if (faq && name == "a" && !in_heading_) add_address(element, text_start);
    add_gap(gap_around(name, purpose_));
    preformatted_ = was_preformatted;
    in_content_ = was_in_content;
    if (level != 0) in_heading_ = false;
    if (!in_heading_ && (name == "details" || (faq && name == "dl")))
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

  void add_text(const GumboText& node) {
    if (origins_ == nullptr) {
      for (const char& byte : std::string_view(node.text)) add_character({&byte, 1}, 0, 0);
      return;
    }
    origins_->for_each_character(
        node, [&](std::string_view character, std::size_t start, std::size_t end) {
          // Trimming the start afterwards would move every origin.
          if (in_heading_ || !sections_.back().text.empty() || !trim_spaces(character).empty())
            add_character(character, start, end);
        });
  }

  /// [start, end) are its bytes in the page, if those are traced.
  void add_character(std::string_view character, std::size_t start, std::size_t end) {
    if (!preformatted_ && trim(character).empty()) return add_gap(" ");
    PageSection& section = sections_.back();
    std::string& target = in_heading_ ? section.heading : section.text;
    const auto append = [&](std::string_view text, std::size_t from, std::size_t to) {
      target += text;
      if (origins_ != nullptr && !in_heading_)
        origins_->note(section.origins, target, target.size() - text.size(), from, to);
    };
    if (!gap_.empty() && !target.empty() && !target.ends_with("\n\n")) {
      append(in_heading_ ? " " : gap_.substr(target.ends_with('\n') ? 1 : 0),
             section.origins.empty() ? start : std::min(section.origins.back().end, start), start);
    }
    if (!in_heading_ && !marker_.empty()) append(marker_, start, start);
    gap_ = {};
    marker_.clear();
    append(character, start, end);
  }

  Purpose purpose_;
  const Limits& limits_;
  const LineFinder& line_at_;
  HtmlOrigins* origins_;
  std::vector<PageSection> sections_{1};
  /// These two wait for text, so that no section starts or ends with them.
  std::string_view gap_;
  std::string marker_;
  bool in_heading_ = false;
  bool in_content_ = false;
  bool preformatted_ = false;
};

std::vector<PageSection> split(std::string_view html, const Limits& limits,
                               const LineFinder& line_at) {
  return SectionWriter(Purpose::faq, limits, line_at)
      .write(HtmlDocument(html, limits, line_at).root());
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
  PageBudget budget{source.size()};
  std::exception_ptr thrown{};

  void append(const char* text, std::size_t size) try {
    if (thrown) return;
    budget.spend(size);
    html.append(text, size);
    if (std::greater_equal()(text, source.data()) &&
        std::less()(text, source.data() + source.size())) {
      pieces.push_back({html.size(), static_cast<std::size_t>(text - source.data())});
    }
  } catch (...) {
    thrown = std::current_exception();  // Thrown through md4c, it would leak the parser's memory.
  }

  [[nodiscard]] std::size_t source_offset(std::size_t offset) const {
    const auto piece = std::partition_point(pieces.begin(), pieces.end(),
                                            [&](Piece each) { return each.html_end <= offset; });
    return piece == pieces.end() ? source.size() : piece->source_start;
  }
};

}  // namespace

std::vector<PageSection> html_sections(std::string_view html, const Limits& limits) {
  LineCounter lines(html);
  return split(html, limits, [&](std::size_t offset) { return lines.line_at(offset); });
}

PageContent html_content(std::string_view html, const Limits& limits) {
  check_size("the page", html.size(), std::numeric_limits<unsigned>::max(), "of HTML");
  LineCounter lines(html);
  const LineFinder line_at = [&](std::size_t offset) { return lines.line_at(offset); };
  const HtmlDocument page(html, limits, line_at);
  HtmlOrigins origins(html);
  const auto write = [&](const GumboNode& node) {
    return SectionWriter(Purpose::quoting, limits, line_at, &origins).write(node);
  };
  PageContent content{find_title(page.root(), limits), {}};
  if (const GumboNode* node = find_content(page.root(), limits)) content.sections = write(*node);
  if (content.sections.empty()) content.sections = write(page.root());
  return content;
}

std::string html_text(std::string_view html, const Limits& limits) {
  LineCounter lines(html);
  const LineFinder line_at = [&](std::size_t offset) { return lines.line_at(offset); };
  const HtmlDocument page(html, limits, line_at);
  std::string text;
  for (const auto& section : SectionWriter(Purpose::quoting, limits, line_at).write(page.root())) {
    append_paragraph(text, section.heading);
    append_paragraph(text, section.text);
  }
  return text;
}

std::vector<PageSection> markdown_sections(std::string_view markdown, const Limits& limits) {
  check_size("the page", markdown.size(), std::numeric_limits<MD_SIZE>::max(), "of Markdown");
  // A no-break space, as pasted from a web page, would undo a heading.
  const std::string source = replace_all(markdown, "#\u00A0", "# ");
  const std::string_view body = split_front_matter(source).body;
  RenderedMarkdown rendered{source};
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* state) {
    static_cast<RenderedMarkdown*>(state)->append(text, size);
  };
  if (md_html(body.data(), static_cast<MD_SIZE>(body.size()), append, &rendered,
              MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0) != 0) {
    throw std::bad_alloc();  // Any text is valid Markdown.
  }
  if (rendered.thrown) std::rethrow_exception(rendered.thrown);
  LineCounter lines(source);
  return split(rendered.html, limits,
               [&](std::size_t offset) { return lines.line_at(rendered.source_offset(offset)); });
}

}  // namespace askwell
