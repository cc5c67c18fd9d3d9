#include "formats/html_origins.hpp"

#include <algorithm>

#include "formats/html_document.hpp"

namespace askwell {
namespace {

bool is_letter(char byte) { return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z'; }

std::size_t character_size(std::string_view text) {
  std::size_t size = std::min<std::size_t>(1, text.size());
  while (inside_character(text, size)) ++size;
  return size;
}

/// As much of `raw`, which starts with "&", as could belong to a reference.
std::string_view reference_at(std::string_view raw) {
  std::size_t end = raw.starts_with("&#") ? 2 : 1;
  while (end < raw.size() && (is_letter(raw[end]) || is_digits(raw.substr(end, 1)))) ++end;
  return raw.substr(0, end + (raw.substr(end).starts_with(';') ? 1 : 0));
}

/// The tag that `raw` starts with, if any.
std::string_view tag_at(std::string_view raw) {
  if (raw.size() < 2 || raw[0] != '<' || !(is_letter(raw[1]) || raw[1] == '/' || raw[1] == '!'))
    return {};
  const std::size_t end = raw.find_first_of("<>", 1);
  return end != std::string_view::npos && raw[end] == '>' ? raw.substr(0, end + 1) : "";
}

}  // namespace

std::string decode_reference(std::string_view reference) {
  // Gumbo's table of references is private. The letter before keeps white space from being dropped.
  const HtmlDocument page("x" + std::string(reference), {},
                          [](std::size_t /*offset*/) { return std::size_t{1}; });
  const GumboNode* node = &page.root();
  while (node->type == GUMBO_NODE_ELEMENT) node = children_of(node->v.element).back();
  return node->v.text.text + 1;
}

HtmlOrigins::Step HtmlOrigins::step(std::string_view raw, std::string_view text) {
  if (raw.starts_with("\r\n")) return {2, 1};
  // The parser drops a misplaced tag, and the node goes on after it.
  if (const std::string_view tag = tag_at(raw); !tag.empty() && !text.starts_with(tag))
    return {tag.size(), 0};
  if (raw.starts_with('&')) {
    const std::string_view reference = reference_at(raw);
    const auto [known, added] = references_.try_emplace(reference);
    if (added) known->second = decode_reference(reference);
    const std::string_view decoded = known->second;
    if (decoded != reference && !decoded.empty() && text.starts_with(decoded)) {
      // A reference needs no semicolon: of "&copy2020", the year is plain text.
      Step both{reference.size(), decoded.size()};
      while (both.text > 1 && reference[both.raw - 1] == decoded[both.text - 1])
        both = {both.raw - 1, both.text - 1};
      return both;
    }
  }
  return {character_size(raw), character_size(text)};
}

void HtmlOrigins::for_each_character(const GumboText& node, const Visit& visit) {
  std::size_t at = std::min<std::size_t>(node.start_pos.offset, html_.size());
  std::string_view raw = html_.substr(at, node.original_text.length);
  for (std::string_view text = node.text; !text.empty();) {
    const Step next = step(raw, text);
    if (next.text != 0) visit(text.substr(0, next.text), at, at + next.raw);
    at += next.raw;
    raw.remove_prefix(next.raw);
    text.remove_prefix(next.text);
  }
}

void HtmlOrigins::note(std::vector<Origin>& origins, std::string_view text, std::size_t at,
                       std::size_t start, std::size_t end) {
  if (at == text.size()) return;
  const bool copy = text.substr(at) == html_.substr(start, end - start);
  if (copy && copying_ && !origins.empty() && origins.back().end == start) {
    origins.back().end = end;
  } else {
    origins.push_back({at, start, end, lines_.line_at(start)});
  }
  copying_ = copy;
}

void HtmlOrigins::truncate(std::vector<Origin>& origins, std::string& text, std::size_t size) {
  std::size_t stretch_end = text.size();
  for (; !origins.empty() && origins.back().at >= size; origins.pop_back())
    stretch_end = origins.back().at;
  text.resize(size);
  if (origins.empty()) return;
  Origin& last = origins.back();
  if (last.end - last.start == stretch_end - last.at) last.end -= stretch_end - size;
}

}  // namespace askwell
