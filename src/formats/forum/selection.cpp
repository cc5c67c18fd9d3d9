#include <algorithm>

#include "askwell/formats/forum.hpp"
#include "formats/forum/dump.hpp"
#include "formats/plain_text.hpp"

namespace askwell {
namespace {

using stack_exchange::Post;

constexpr std::size_t kTooFewWords = 50;
constexpr std::size_t kTooManyWords = 250;

std::size_t question_marks(std::string_view title) {
  std::size_t count = 0;
  for (std::size_t end = 0; end < title.size();) {
    const std::size_t start = end;
    next_character(title, end);
    count += has_question_mark(title.substr(start, end - start)) ? 1 : 0;
  }
  return count;
}

bool has_dialogue_length(std::string_view text) {
  const std::vector<std::string_view> parts = split_at(text, kWhiteSpace);
  const auto bullets = static_cast<std::size_t>(std::count(parts.begin(), parts.end(), "-"));
  const std::size_t words = parts.size() - bullets;
  return words > kTooFewWords && words < kTooManyWords;
}

/// The site escapes every "<" that opens no tag, so a search finds the tags.
bool has_links_images_or_code(const Post& answer) {
  const std::string html = ascii_lower(answer.body);
  const auto marks = {"<a ", "<img", "<code", "<pre", "http://", "https://", "www."};
  return std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return html.contains(mark); });
}

using Count = std::size_t ForumSelection::*;

/// The count that a question goes to. Rows are fetched and parsed only as the rules need them.
Count judge(stack_exchange::Dump& dump, const stack_exchange::Pairing& pairing, ForumThread& kept) {
  if (!pairing.accepted) return &ForumSelection::no_accepted_answer;
  if (pairing.question.score <= 0) return &ForumSelection::low_score;
  const Post question = dump.fetch(pairing.question);
  if (question_marks(question.title) > 1) return &ForumSelection::several_questions;
  const Post answer = dump.fetch(pairing.answer);
  try {
    std::string text = dump.text_of(answer);
    if (!has_dialogue_length(text)) return &ForumSelection::wrong_length;
    if (has_links_images_or_code(answer)) return &ForumSelection::links_images_or_code;
    kept = dump.thread(question, answer, std::move(text));
  } catch (const Error&) {
    return &ForumSelection::links_images_or_code;  // Markup past max_nesting is no prose either.
  }
  return &ForumSelection::kept;
}

}  // namespace

ForumSelection select_threads(const std::filesystem::path& dump, const ThreadSink& sink,
                              const ForumOptions& options) {
  InputFile input(dump);
  stack_exchange::Dump posts(input, options);
  ForumSelection selection;
  posts.for_each_question([&](const stack_exchange::Pairing& pairing) {
    ForumThread thread;
    const Count count = judge(posts, pairing, thread);
    ++selection.questions;
    ++(selection.*count);
    if (count == &ForumSelection::kept && sink) sink(std::move(thread));
  });
  return selection;
}

}  // namespace askwell
