#include <algorithm>
#include <array>

#include "formats/faq/readers.hpp"
#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

/// Drops a leading "Q:" or "A:".
std::string_view without_mark(std::string_view text, char letter) {
  const bool marked = text.size() > 2 && text[0] == letter && text[1] == ':';
  return marked ? trim(text.substr(2)) : text;
}

bool asks(const PageSection& section) {
  return has_question_mark(section.heading) || section.heading.starts_with("Q:");
}

/// Where the headings below `sections[at]` end, or the first of them that asks a question.
std::size_t end_of_answer(const std::vector<PageSection>& sections, std::size_t at) {
  std::size_t end = at + 1;
  while (end < sections.size() && sections[end].level > sections[at].level && !asks(sections[end]))
    ++end;
  return end;
}

Row question_row(std::span<const PageSection> sections) {
  const PageSection& question = sections.front();
  Row row{question.line};
  row.add_question(without_mark(question.heading, 'Q'), question.line);
  row.answer = without_mark(question.text, 'A');
  for (const PageSection& part : sections.subspan(1)) {
    append_paragraph(row.answer, part.heading);
    append_paragraph(row.answer, part.text);
  }
  return row;
}

/// Which levels hold questions, so that "I lost my card" counts among "How do I pay?" and others.
std::array<bool, kTermLevel + 1> question_levels(const std::vector<PageSection>& sections,
                                                 Evidence evidence, Builder& builder) {
  std::array<bool, kTermLevel + 1> levels{};
  std::array<std::size_t, kTermLevel + 1> answered{};
  for (const PageSection& section : sections) {
    if (asks(section)) levels.at(section.level) = true;
    if (!section.heading.empty() && !section.text.empty()) ++answered.at(section.level);
  }
  if (std::find(levels.begin(), levels.end(), true) != levels.end()) return levels;
  const auto commonest = std::max_element(answered.rbegin(), answered.rend());
  if (evidence == Evidence::needed || *commonest == 0)
    fail(ErrorCode::unsupported, "none of its headings is a question");
  builder.warn(0, "no heading has a question mark, so those of the commonest level are questions");
  levels.at(static_cast<std::size_t>(answered.rend() - commonest) - 1) = true;
  return levels;
}

}  // namespace

void read_page(const std::vector<PageSection>& sections, Evidence evidence, Builder& builder) {
  const auto levels = question_levels(sections, evidence, builder);
  std::vector<const PageSection*> groups;
  for (std::size_t at = 0; at < sections.size();) {
    const PageSection& section = sections[at];
    while (!groups.empty() && groups.back()->level >= section.level) groups.pop_back();
    std::size_t end = end_of_answer(sections, at);
    const bool above_questions = end < sections.size() && sections[end].level > section.level;
    // The headings that lead down to the next question belong to it.
    while (above_questions && end > at + 1 && sections[end - 1].level < sections[end].level) --end;
    const bool question = above_questions ? asks(section) && (!section.text.empty() || end > at + 1)
                                          : levels.at(section.level) && !section.heading.empty();
    if (question) {
      Row row = question_row(std::span(sections).subspan(at, end - at));
      if (!groups.empty()) row.metadata.emplace_back("section", excerpt(groups.back()->heading));
      builder.add(std::move(row));
      at = end;
      continue;
    }
    if (!above_questions && !section.heading.empty() && !section.text.empty()) {
      builder.warn(section.line, fmt::format("'{}' is not a question, so its text is left out",
                                             excerpt(section.heading)));
    }
    if (above_questions && asks(section)) {
      builder.warn(section.line,
                   fmt::format("'{}' has no text of its own, so it only groups the questions below",
                               excerpt(section.heading)));
    }
    if (!section.heading.empty()) groups.push_back(&section);
    ++at;
  }
}

}  // namespace askwell::faq_import
