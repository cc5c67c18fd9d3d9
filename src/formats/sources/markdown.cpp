#include <md4c.h>

#include <limits>
#include <new>
#include <utility>

#include "askwell/text/lines.hpp"
#include "formats/front_matter.hpp"
#include "formats/html_origins.hpp"
#include "formats/sources/outline.hpp"
#include "formats/sources/readers.hpp"
#include "formats/tree.hpp"

namespace askwell::sources {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The level of a comment, a script or a style, which is cut out as a heading is.
constexpr int kHtmlBlock = -1;

struct Heading {
  int level = 0;
  std::string text{};
  std::size_t start = kNone;  ///< Of its first line.
  std::size_t end = 0;        ///< Of its last, which may be the underline.
};

/// md4c reports no positions, but hands text over as pointers into its input.
class HeadingFinder {
 public:
  explicit HeadingFinder(std::string_view markdown)
      // A no-break space, as pasted from a web page, would undo a heading. Offsets are kept.
      : markdown_(replace_all(markdown, "#\u00A0", "#  ")) {}

  std::vector<Heading> find() && {
    MD_PARSER parser{};
    parser.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH;
    parser.enter_block = call<&HeadingFinder::enter_block, MD_BLOCKTYPE, void*>;
    parser.leave_block = call<&HeadingFinder::leave_block, MD_BLOCKTYPE, void*>;
    parser.enter_span = call<&HeadingFinder::enter_span, MD_SPANTYPE, void*>;
    parser.leave_span = call<&HeadingFinder::leave_span, MD_SPANTYPE, void*>;
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
      return call<&HeadingFinder::add_text>(type, std::string_view(text, size), self);
    };
    if (md_parse(markdown_.data(), static_cast<MD_SIZE>(markdown_.size()), &parser, this) != 0)
      throw std::bad_alloc();  // Any text is valid Markdown.
    return std::move(headings_);
  }

 private:
  template <auto Handler, class Type, class Detail>
  static int call(Type type, Detail detail, void* self) {
    try {
      (static_cast<HeadingFinder*>(self)->*Handler)(type, detail);
      return 0;
    } catch (const std::bad_alloc&) {
      return -1;
    }
  }

  /// A heading inside a quotation or a list is part of that, and divides nothing.
  void enter_block(MD_BLOCKTYPE type, void* detail) {
    if (++depth_ == 2 && type == MD_BLOCK_H)
      open_ = {static_cast<int>(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level)};
    if (depth_ == 2 && type == MD_BLOCK_HTML) open_ = {kHtmlBlock};
  }

  void leave_block(MD_BLOCKTYPE /*type*/, void* /*detail*/) {
    --depth_;
    if (open_.start != kNone) open_.level == kHtmlBlock ? close_html() : close_heading();
    open_ = {};
  }

  void enter_span(MD_SPANTYPE type, void* /*detail*/) { images_ += type == MD_SPAN_IMG ? 1 : 0; }
  void leave_span(MD_SPANTYPE type, void* /*detail*/) { images_ -= type == MD_SPAN_IMG ? 1 : 0; }

  void add_text(MD_TEXTTYPE type, std::string_view text) {
    if (open_.level == 0) return;
    if (std::greater_equal()(text.data(), markdown_.data()) &&
        std::less()(text.data(), markdown_.data() + markdown_.size())) {
      const auto offset = static_cast<std::size_t>(text.data() - markdown_.data());
      open_.start = std::min(open_.start, offset);
      open_.end = std::max(open_.end, offset);
    }
    if (type == MD_TEXT_HTML || images_ > 0) return;
    open_.text += type == MD_TEXT_ENTITY ? decode_reference(text) : std::string(text);
  }

  void close_html() {
    open_.end = line_end(open_.end);
    const std::string block =
        ascii_lower(trim(std::string_view(markdown_).substr(open_.start, open_.end - open_.start)));
    for (const auto& [opening, closing] :
         {std::pair{"<!--", "-->"}, {"<script", "</script>"}, {"<style", "</style>"}}) {
      if (block.starts_with(opening) && block.ends_with(closing)) headings_.push_back(open_);
    }
  }

  void close_heading() {
    open_.start = markdown_.find_last_of("\r\n", open_.start) + 1;
    open_.end = line_end(open_.end);
    const std::string_view first = trim(rest_of_line(open_.start));
    const std::size_t hashes = std::min(first.find_first_not_of('#'), first.size());
    bool complete = std::cmp_equal(hashes, open_.level) && trim(first.substr(hashes, 1)).empty();
    while (!complete && open_.end < markdown_.size()) {
      const std::string_view line = trim(rest_of_line(open_.end + 1));
      complete = !line.empty() && line.find_first_not_of("=-") == kNone;
      open_.end = line_end(open_.end + 1);
    }
    open_.text = single_spaced(open_.text);
    // Site generators take "{#name}" for the heading's anchor.
    if (open_.text.ends_with('}')) open_.text = open_.text.substr(0, open_.text.rfind(" {#"));
    headings_.push_back(std::move(open_));
  }

  [[nodiscard]] std::size_t line_end(std::size_t at) const {
    return std::min(markdown_.find_first_of("\r\n", at), markdown_.size());
  }
  [[nodiscard]] std::string_view rest_of_line(std::size_t at) const {
    return std::string_view(markdown_).substr(at, line_end(at) - at);
  }

  std::string markdown_;
  std::vector<Heading> headings_;
  Heading open_;
  std::size_t depth_ = 0;
  int images_ = 0;
};

/// Nothing else in the settings is used, so a fault in them only costs the title.
std::string yaml_title(std::string_view settings, const Limits& limits) {
  try {
    const Tree documents = parse_yaml_documents(settings, limits);
    return documents.children.empty() ? "" : single_spaced(documents.children[0]["title"].text);
  } catch (const Error&) {
    return {};
  }
}

/// A quoted string of TOML is one of YAML too.
std::string toml_title(std::string_view settings, const Limits& limits) {
  std::string title;
  for_each_line(settings, [&](std::string_view line, std::size_t /*number*/) {
    const std::size_t sign = line.find('=');
    if (title.empty() && sign != kNone && trim(line.substr(0, sign)) == "title")
      title = yaml_title(fmt::format("title: {}", line.substr(sign + 1)), limits);
  });
  return title;
}

}  // namespace

Document read_markdown(std::string_view text, const Limits& limits) {
  check_size("the page", text.size(), std::numeric_limits<MD_SIZE>::max(), "of Markdown");
  const std::string_view page = without_byte_order_mark(text);
  const bool toml = page.starts_with("+++");
  const FrontMatter parts =
      split_front_matter(page, {toml ? "+++" : "---", toml ? "=" : ":", " \t"});
  Outline outline;
  LineCounter lines(text);
  std::size_t from = 0;
  const auto take_up_to = [&](std::size_t end) -> Section {
    const std::string_view slice = trim(parts.body.substr(from, std::max(end, from) - from));
    from = std::max(end, from);
    if (slice.empty()) return {};
    const auto start = static_cast<std::size_t>(slice.data() - text.data());
    return {std::string(slice), "", {{0, start, start + slice.size(), lines.line_at(start)}}};
  };
  const auto add_text_up_to = [&](std::size_t end) {
    Section section = take_up_to(end);
    outline.add_text(std::move(section.text), std::move(section.origins));
  };
  for (const Heading& heading : HeadingFinder(parts.body).find()) {
    add_text_up_to(heading.start);
    Section line = take_up_to(heading.end);
    if (heading.level != kHtmlBlock)
      outline.add_heading(heading.level, heading.text, std::move(line));
  }
  add_text_up_to(parts.body.size());
  if (parts.settings.empty()) return std::move(outline).finish({});
  return std::move(outline).finish((toml ? toml_title : yaml_title)(parts.settings, limits));
}

}  // namespace askwell::sources
