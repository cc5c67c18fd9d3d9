#include <unistd.h>

#include <cstdio>

#include "askwell/formats/passage.hpp"
#include "askwell/model/hub.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/text/sentence.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

constexpr std::string_view kReset = "/reset";

Record to_record(const Span& span) {
  Record record = {
      {"answer", span.text}, {"start", span.start}, {"end", span.end}, {"score", span.score}};
  if (span.utterance) record["utterance"] = *span.utterance;
  return record;
}

Record to_record(const Answer& answer, const std::string& source) {
  Record record = to_record(answer.best());
  if (!answer.found) record["answer"] = record["start"] = record["end"] = nullptr;
  if (!answer.found && record.contains("utterance")) record["utterance"] = nullptr;
  record["affirmation"] =
      answer.affirmation ? Record(kAffirmationNames[*answer.affirmation]) : Record();
  record["continuation"] =
      answer.continuation ? Record(kContinuationNames[*answer.continuation]) : Record();
  record["source"] = source;
  record["question_shortened"] = answer.question_shortened;
  for (const Span& span : answer.candidates) record["candidates"].push_back(to_record(span));
  return record;
}

std::string opening(const Answer& answer) {
  if (answer.affirmation == Affirmation::yes) return "Yes. ";
  return answer.affirmation == Affirmation::no ? "No. " : "";
}

void show(const Answer& answer, std::string_view passage, const std::string& before) {
  const Span& best = answer.best();
  if (answer.question_shortened) note("the question is long, so only its start was read");
  if (!answer.found) {
    print_line("No answer.");
  } else if (output_is_terminal()) {
    const Surroundings sentence = surroundings(passage, best.start, best.end);
    print_line(before + printable(sentence.before) + highlighted(printable(best.text)) +
               printable(sentence.after) + dimmed(fmt::format("  ({:.2f})", best.score)));
  } else {
    print_line(before + printable(best.text));
  }
  if (answer.candidates.size() == 1) return;
  for (const Span& span : answer.candidates)
    print_line(fmt::format("  {:.3f}  {}", span.score, printable(span.text)));
}

Passage open_passage(const Arguments& arguments) {
  if (arguments.reader.format == PassageFormat::text)
    return {read_passage(arguments.passage, arguments.input)};
  return read_conversation_passage(arguments.passage, arguments.input);
}

InputRules question_rules(const Arguments& arguments) {
  return {arguments.input.limits.max_question_bytes, "max_question_bytes"};
}

Conversation open_conversation(const Arguments& arguments) {
  const std::string& path = arguments.conversation;
  if (path.empty()) return {};
  check_output(path, {&arguments.passage, 1});
  std::error_code absent;
  if (!std::filesystem::exists(path, absent)) return {};
  const std::string saved = read_text(path, {.limits = arguments.input.limits});
  if (trim(saved).empty()) return {};
  return with_place([&] { return path; },
                    [&] { return Conversation::restore(saved, arguments.input.limits); });
}

}  // namespace

Reader make_reader(const Arguments& arguments) {
  ReaderOptions options = arguments.reader;
  options.session = arguments.session;
  options.limits = arguments.input.limits;
  return Reader(load_model(arguments, kDefaultReader), options);
}

void ask(const Arguments& arguments) {
  const Passage passage = open_passage(arguments);
  Reader reader = make_reader(arguments);
  for_each_batch(arguments, question_rules(arguments),
                 [&](std::span<const std::string_view> questions) {
                   std::vector<Query> queries;
                   for (const std::string_view question : questions)
                     queries.push_back({question, passage.text, {}, passage.utterances});
                   for (const Answer& answer : reader.ask(queries)) {
                     arguments.json ? print_json(to_record(answer, arguments.passage))
                                    : show(answer, passage.text, "");
                   }
                 });
}

void chat(const Arguments& arguments) {
  const Passage passage = open_passage(arguments);
  Conversation conversation = open_conversation(arguments);
  Reader reader = make_reader(arguments);
  if (!reader.reads_history())
    note("this model has not learnt conversations, so each question stands alone");
  const bool attended = ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0;
  const auto invite = [&] {
    if (attended) std::fputs("> ", stderr);
  };
  if (attended)
    note(fmt::format("ask about {}; {} starts again, and Ctrl-D ends", arguments.passage, kReset));
  invite();
  InputRules rules = question_rules(arguments);
  rules.one_at_a_time = true;
  rules.keep_blank_lines = attended;
  for_each_batch(arguments, rules, [&](std::span<const std::string_view> lines) {
    const std::string_view question = lines.front();
    if (!arguments.jsonl && trim(question) == kReset) {
      conversation.reset();
    } else if (arguments.jsonl || !trim(question).empty()) {
      const Answer answer =
          reader.ask({question, passage.text, conversation.turns, passage.utterances});
      conversation.add(question, answer);
      arguments.json ? print_json(to_record(answer, arguments.passage))
                     : show(answer, passage.text, opening(answer));
    }
    if (!arguments.conversation.empty())
      write_file(arguments.conversation, {conversation.save(), "\n"});
    flush_output();
    invite();
  });
  if (attended) std::fputs("\n", stderr);
}

}  // namespace askwell::cli
