#include <unistd.h>

#include <cstdio>

#include "askwell/formats/passage.hpp"
#include "askwell/model/hub.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/line_editor.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

constexpr std::string_view kReset = "/reset";

std::shared_ptr<const FixedPassage> open_passage(const Arguments& arguments) {
  Passage passage = arguments.reader.format == PassageFormat::text
                        ? Passage{read_passage(arguments.passage, arguments.input)}
                        : read_conversation_passage(arguments.passage, arguments.input);
  return std::make_shared<const FixedPassage>(
      FixedPassage{arguments.passage, std::move(passage.text), std::move(passage.utterances)});
}

Conversation open_conversation(const Arguments& arguments) {
  const std::string& path = arguments.conversation;
  if (path.empty()) return {};
  check_output(path, std::array{arguments.passage, arguments.index.file, arguments.faq.file});
  std::error_code absent;
  if (!std::filesystem::exists(path, absent)) return {};
  const std::string saved = read_text(path, {.limits = arguments.input.limits});
  if (trim(saved).empty()) return {};
  return with_place([&] { return path; },
                    [&] { return Conversation::restore(saved, arguments.input.limits); });
}

std::string opening(const Reply& reply) {
  if (reply.affirmation == Affirmation::yes) return "Yes. ";
  return reply.affirmation == Affirmation::no ? "No. " : "";
}

/// A person sees the quotation within its sentence. A program gets it alone.
std::string wording(const Reply& reply) {
  if (reply.kind == ReplyKind::none) return "No answer.";
  if (!output_is_terminal()) return printable(reply.text);
  const std::string score = dimmed(fmt::format("  ({:.2f})", reply.score));
  if (reply.kind == ReplyKind::faq) return printable(reply.text) + score;
  const Quote& quote = reply.candidates.front();
  return printable(quote.before) + highlighted(printable(quote.text)) + printable(quote.after) +
         score;
}

void show_sources(const Reply& reply, const Arguments& arguments) {
  constexpr std::size_t kNearest = 3;
  const auto aside = [](const std::string& text) { print_line(dimmed("  " + text)); };
  if (reply.kind == ReplyKind::faq) aside("from " + printable(arguments.faq.file));
  if (reply.kind == ReplyKind::quote) aside("from " + describe(reply.candidates.front().citation));
  for (std::size_t i = 0;
       reply.kind == ReplyKind::none && i < std::min(kNearest, reply.nearest.size()); ++i) {
    const SourcePassage& passage = reply.nearest[i].passage;
    aside("nearest: " + describe(cite(passage, {0, passage.text().size()})));
  }
}

void show(const Reply& reply, const Arguments& arguments, bool chatting) {
  if (arguments.json) {
    const std::string& source =
        reply.kind == ReplyKind::faq ? arguments.faq.file : arguments.passage;
    return print_json(to_record(reply, source.empty() ? Record() : Record(source)));
  }
  if (reply.question_shortened) note("the question is long, so only its start was read");
  print_line((chatting ? opening(reply) : "") + wording(reply));
  if (!arguments.index.file.empty() || !arguments.faq.file.empty()) show_sources(reply, arguments);
  if (chatting && output_is_terminal() && reply.kind == ReplyKind::quote &&
      reply.continuation == Continuation::follow_up)
    print_line(dimmed("  There is more on this: ask a follow-up."));
  if (reply.candidates.size() <= 1) return;
  for (const Quote& quote : reply.candidates)
    print_line(fmt::format("  {:.3f}  {}", quote.score, printable(quote.text)));
}

class Chat {
 public:
  explicit Chat(const Arguments& arguments)
      : arguments_(arguments),
        conversation_(open_conversation(arguments)),
        assistant_(make_assistant(arguments)) {
    if (assistant_.reader() != nullptr && !assistant_.reader()->reads_history())
      note("this model has not learnt conversations, so each question stands alone");
  }

  void take(std::string_view line) {
    if (!arguments_.jsonl && trim(line) == kReset) {
      conversation_.reset();
    } else {
      show(assistant_.ask(conversation_, line, arguments_.index.filter), arguments_, true);
    }
    if (!arguments_.conversation.empty())
      write_file(arguments_.conversation, {conversation_.save(), "\n"});
    flush_output();
  }

  /// A person's bad line is no reason to end their conversation.
  void attend() {
    note(fmt::format("ask a question; {} starts again, and Ctrl-D ends", kReset));
    LineEditor editor;
    while (const std::optional<std::string> line = editor.read()) {
      try {
        if (!trim(*line).empty()) take(*line);
      } catch (const Error& error) {
        if (error.code() == ErrorCode::io) throw;
        note(error.what());
      }
    }
    std::fputs("\n", stderr);
  }

 private:
  const Arguments& arguments_;
  Conversation conversation_;
  Assistant assistant_;
};

}  // namespace

ReaderOptions reader_options(const Arguments& arguments) {
  ReaderOptions options = arguments.reader;
  options.session = arguments.session;
  options.limits = arguments.input.limits;
  return options;
}

Assistant make_assistant(const Arguments& arguments) {
  Knowledge knowledge;
  if (!arguments.passage.empty()) knowledge.passage = open_passage(arguments);
  if (!arguments.index.file.empty())
    knowledge.index = open_index(arguments, arguments.index.encoder);
  if (!arguments.faq.file.empty())
    knowledge.faq =
        FaqModel::load(arguments.faq.file, encoder_source(arguments, arguments.faq.encoder));
  if (knowledge.passage || knowledge.index)
    knowledge.reader = load_model(arguments, kDefaultReader);
  return Assistant(std::move(knowledge), {reader_options(arguments), arguments.index.passages});
}

void ask(const Arguments& arguments) {
  Assistant assistant = make_assistant(arguments);
  for_each_batch(arguments, question_rules(arguments),
                 [&](std::span<const std::string_view> questions) {
                   for (const Reply& reply : assistant.ask(questions, arguments.index.filter))
                     show(reply, arguments, false);
                 });
}

void chat(const Arguments& arguments) {
  Chat session(arguments);
  if (!arguments.jsonl && ::isatty(STDIN_FILENO) != 0 && ::isatty(STDERR_FILENO) != 0)
    return session.attend();
  InputRules rules = question_rules(arguments);
  rules.one_at_a_time = true;
  for_each_batch(arguments, rules,
                 [&](std::span<const std::string_view> lines) { session.take(lines.front()); });
}

}  // namespace askwell::cli
