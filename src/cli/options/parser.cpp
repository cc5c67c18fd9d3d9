#include "cli/options/parser.hpp"

#include "askwell/version.hpp"

namespace askwell::cli {

Parser::Parser(Arguments& arguments) : arguments_(arguments) {
  app_.set_version_flag("--version", version());
  app_.require_subcommand(1);
  add_reader_commands();
  add_index_commands();
  add_train_command();
  add_faq_commands();
  add_forum_command();
#ifdef ASKWELL_WITH_STUDIO
  add_serve_command(add_command(app_, "serve", "Answer over HTTP, and learn from people", serve));
#endif
  add_model_commands();
}

std::optional<int> Parser::parse(int argc, char** argv) {
  constexpr int kUsageError = 2;
  try {
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : kUsageError;
  }
  return std::nullopt;
}

CLI::App& Parser::add_command(CLI::App& parent, const std::string& name, const std::string& help,
                              void (*run)(const Arguments&)) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.final_callback([this, run] { arguments_.command = run; });
  const std::string common = "Common options";
  command.option_defaults()->group(common);
  command.add_flag("--json", arguments_.json, "Print one JSON object a line");
  command.add_option("--threads", arguments_.session.threads, "Default: the cores allowed")
      ->check(count(ThreadPool::kMaxThreads));
  add_choice(command, "--precision", kPrecisionNames, arguments_.loading.precision,
             "Default: int8");
  command.add_option("--kernel", arguments_.session.kernel,
                     "Force a kernel that `askwell info` lists");
  command.add_option("--encoding", arguments_.input.encoding, "Of the input. Default: detected");

  command.option_defaults()->group("Limits");
  Limits& limits = arguments_.input.limits;
  for (const auto& [flag, limit] : {std::pair{"--max-passage-bytes", &limits.max_passage_bytes},
                                    {"--max-question-bytes", &limits.max_question_bytes},
                                    {"--max-file-bytes", &limits.max_file_bytes},
                                    {"--max-nesting", &limits.max_nesting},
                                    {"--max-faq-entries", &limits.max_faq_entries}}) {
    command.add_option(flag, *limit)->check(count(std::size_t{1} << 48))->capture_default_str();
  }
  command.option_defaults()->group("Options");
  return command;
}

void Parser::add_model(CLI::App& command, std::string_view fallback) {
  command.add_option("--model", arguments_.model,
                     fmt::format("A folder or a Hugging Face name. Default: {}", fallback));
}

void Parser::add_text(CLI::App& command, const std::string& name) {
  command.add_option_function<std::string>(
      name, [this](const std::string& text) { arguments_.text = text; },
      "Default: one a line from standard input");
  add_jsonl(command);
}

void Parser::add_jsonl(CLI::App& command) {
  command.add_flag("--jsonl", arguments_.jsonl, R"(Each input line is {"text": ...})");
}

void Parser::add_reading(CLI::App& command) {
  ReaderOptions& reader = arguments_.reader;
  add_model(command, kDefaultReader);
  command
      .add_option("--threshold", reader.threshold, "The score an answer needs; 0 always answers")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
  add_choice(command, "--no-answer", kNoAnswerNames, reader.no_answer,
             "How the model abstains. Default: from its files");
  command.add_flag("--all-windows", reader.all_windows, "Read every window and token in full");
  command.add_option("--window", reader.window, "Tokens in one model input. Default: 384")
      ->check(count());
  command.add_option("--step", reader.step, "Tokens between windows. Default: 128 overlap")
      ->check(count());
  command.add_option("--max-question-tokens", reader.max_question_tokens, "Default: 64")
      ->check(count());
  command
      .add_option("--max-answer-tokens", reader.max_answer_tokens, "Default: the model's, or 30")
      ->check(count());
}

void Parser::add_index_reading(CLI::App& command) {
  command.add_option("--index-encoder", arguments_.index.encoder, "If its folder has moved")
      ->needs("--index");
  command.add_option("--passages", arguments_.index.passages, "The most to read for a question")
      ->check(count(100))
      ->capture_default_str()
      ->needs("--index");
}

void Parser::add_device(CLI::App& command, Device& device) {
  add_choice(command, "--device", kDeviceNames, device, "Default: CUDA if present");
}

void Parser::add_model_commands() {
  CLI::App& tokenizing =
      add_command(app_, "tokenize", "Show a text's tokens and offsets", tokenize);
  add_text(tokenizing, "TEXT");
  add_model(tokenizing, kDefaultReader);

  CLI::App& embedding = add_command(app_, "embed", "Turn texts into vectors", embed);
  add_text(embedding, "TEXT");
  add_model(embedding, kDefaultEncoder);

  CLI::App& timing = add_command(app_, "bench", "Time one encoder pass", bench);
  add_model(timing, kDefaultReader);
  timing.add_option("--tokens", arguments_.tokens, "Tokens in a sequence")
      ->required()
      ->check(count());
  timing.add_option("--batch", arguments_.batch, "Sequences in a pass")->check(count());
  timing.add_option("--seconds", arguments_.seconds, "How long to repeat it")
      ->check(CLI::Range(0.0, 3600.0));

  add_command(app_, "pull", "Download and verify a model", pull)
      .add_option("MODEL", arguments_.model, "owner/name, or owner/name@revision")
      ->required();
  add_command(app_, "info", "Show the version, kernels and folders", info)
      .add_option("--model", arguments_.model, "Describe this model too");
}

std::optional<int> parse_arguments(int argc, char** argv, Arguments& arguments) {
  return Parser(arguments).parse(argc, argv);
}

}  // namespace askwell::cli
