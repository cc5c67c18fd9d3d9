#include "askwell/model/hub.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/text/sentence.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

Record to_record(const Span& span) {
  return {{"answer", span.text}, {"start", span.start}, {"end", span.end}, {"score", span.score}};
}

Record to_record(const Answer& answer, const std::string& source) {
  Record record = to_record(answer.best());
  if (!answer.found) record["answer"] = record["start"] = record["end"] = nullptr;
  record["affirmation"] = nullptr;
  record["continuation"] = nullptr;
  record["source"] = source;
  record["question_shortened"] = answer.question_shortened;
  for (const Span& span : answer.candidates) record["candidates"].push_back(to_record(span));
  return record;
}

void show(const Answer& answer, std::string_view passage) {
  const Span& best = answer.best();
  if (answer.question_shortened) note("the question is long, so only its start was read");
  if (!answer.found) {
    print_line("No answer.");
  } else if (output_is_terminal()) {
    const Surroundings sentence = surroundings(passage, best.start, best.end);
    print_line(printable(sentence.before) + highlighted(printable(best.text)) +
               printable(sentence.after) + dimmed(fmt::format("  ({:.2f})", best.score)));
  } else {
    print_line(printable(best.text));
  }
  if (answer.candidates.size() == 1) return;
  for (const Span& span : answer.candidates)
    print_line(fmt::format("  {:.3f}  {}", span.score, printable(span.text)));
}

}  // namespace

Reader make_reader(const Arguments& arguments) {
  ReaderOptions options = arguments.reader;
  options.session = arguments.session;
  options.limits = arguments.input.limits;
  return Reader(load_model(arguments, kDefaultReader), options);
}

void ask(const Arguments& arguments) {
  const std::string passage = read_passage(arguments.passage, arguments.input);
  Reader reader = make_reader(arguments);
  for_each_batch(arguments, {arguments.input.limits.max_question_bytes, "max_question_bytes"},
                 [&](std::span<const std::string_view> questions) {
                   std::vector<Query> queries;
                   for (const std::string_view question : questions)
                     queries.push_back({question, passage});
                   for (const Answer& answer : reader.ask(queries)) {
                     arguments.json ? print_json(to_record(answer, arguments.passage))
                                    : show(answer, passage);
                   }
                 });
}

}  // namespace askwell::cli
