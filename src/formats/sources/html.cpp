#include "formats/page_sections.hpp"
#include "formats/sources/outline.hpp"
#include "formats/sources/readers.hpp"

namespace askwell::sources {

Document read_html(std::string text, const Limits& limits) {
  // The parser would take the mark for text. Spaces keep the offsets.
  if (text.starts_with(kByteOrderMark)) text.replace(0, kByteOrderMark.size(), "   ");
  PageContent page = html_content(text, limits);
  Outline outline;
  const std::size_t title_end = text.find("</title>");
  std::size_t done = title_end == std::string::npos ? 0 : title_end;
  for (PageSection& section : page.sections) {
    // Headings have no origins, but one without markup can be found again.
    constexpr std::size_t kReach = 1 << 16;
    Section bare{section.heading, "", {}, section.line};
    if (const std::size_t gap =
            std::string_view(text).substr(done, kReach).find(">" + section.heading);
        gap != std::string_view::npos) {
      done += gap + 1;
      bare.origins = {{0, done, done + section.heading.size(), section.line}};
    }
    if (!section.origins.empty()) done = std::min(section.origins.back().end, text.size());
    outline.add_heading(section.level, section.heading, std::move(bare));
    outline.add_text(std::move(section.text), std::move(section.origins));
  }
  return std::move(outline).finish(std::move(page.title));
}

}  // namespace askwell::sources
