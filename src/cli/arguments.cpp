#include "cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "askwell/model/hub.hpp"
#include "askwell/version.hpp"
#include "cli/commands.hpp"

namespace askwell::cli {
namespace {

constexpr int kUsageError = 2;

CLI::Validator count(std::size_t most = std::size_t{1} << 31) {
  return CLI::Range(std::size_t{1}, most).description("");
}

template <class Enum, std::size_t Count>
CLI::Validator one_of(const Names<Enum, Count>& names) {
  return CLI::IsMember(std::vector<std::string>(names.names.begin(), names.names.end()));
}

template <class Enum, std::size_t Count, class Target>
void add_choice(CLI::App& command, const std::string& flag, const Names<Enum, Count>& names,
                Target& target, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&](const std::string& name) { target = names.parse(name); }, help)
      ->check(one_of(names));
}

template <class Enum, std::size_t Count>
void add_choices(CLI::App& command, const std::string& flag, const Names<Enum, Count>& names,
                 std::vector<Enum>& target) {
  const auto store = [&](const std::vector<std::string>& chosen) {
    for (const std::string& name : chosen) target.push_back(names.parse(name));
  };
  command
      .add_option_function<std::vector<std::string>>(flag, store,
                                                     "Separated by commas. Default: all")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(one_of(names));
}

class Parser {
 public:
  explicit Parser(Arguments& arguments) : arguments_(arguments) {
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

  std::optional<int> parse(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kUsageError;
    }
    return std::nullopt;
  }

 private:
  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help,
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

  void add_model(CLI::App& command, std::string_view fallback) {
    command.add_option("--model", arguments_.model,
                       fmt::format("A folder or a Hugging Face name. Default: {}", fallback));
  }

  void add_text(CLI::App& command, const std::string& name) {
    command.add_option_function<std::string>(
        name, [this](const std::string& text) { arguments_.text = text; },
        "Default: one a line from standard input");
    add_jsonl(command);
  }

  void add_jsonl(CLI::App& command) {
    command.add_flag("--jsonl", arguments_.jsonl, R"(Each input line is {"text": ...})");
  }

  void add_reading(CLI::App& command) {
    ReaderOptions& reader = arguments_.reader;
    add_model(command, kDefaultReader);
    command
        .add_option("--threshold", reader.threshold, "The score an answer needs; 0 always answers")
        ->check(CLI::Range(0.0, 1.0))
        ->capture_default_str();
    add_choice(command, "--no-answer", kNoAnswerNames, reader.no_answer,
               "How the model abstains. Default: from its files");
    command.add_flag("--all-windows", reader.all_windows, "Read all of a long passage at once");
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

  void add_filter(CLI::App& command) {
    const auto store = [this](const std::vector<std::string>& pairs) {
      for (const std::string& pair : pairs) {
        const std::size_t sign = pair.find('=');
        if (sign == std::string::npos) throw CLI::ValidationError("--filter", "give NAME=VALUE");
        arguments_.index.filter.emplace_back(pair.substr(0, sign), pair.substr(sign + 1));
      }
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--filter", store, "NAME=VALUE of metadata or source; may be repeated")
        ->allow_extra_args(false);
  }

  void add_index_reading(CLI::App& command) {
    command.add_option("--index-encoder", arguments_.index.encoder, "If its folder has moved")
        ->needs("--index");
    command.add_option("--passages", arguments_.index.passages, "The most to read for a question")
        ->check(count(100))
        ->capture_default_str()
        ->needs("--index");
  }

  void add_knowledge(CLI::App& command) {
    CLI::Option* passage = command.add_option("--passage", arguments_.passage,
                                              "A text, a transcript or a FriendsQA scene");
    CLI::Option* index =
        command.add_option("--index", arguments_.index.file, "From `askwell index`")
            ->excludes(passage);
    CLI::Option* faq = command.add_option("--faq", arguments_.faq.file,
                                          "From `askwell faq train`; it is asked first");
    command.parse_complete_callback([=] {
      if (passage->empty() && index->empty() && faq->empty())
        throw CLI::RequiredError("--passage, --index or --faq");
    });
    command.add_option("--faq-encoder", arguments_.faq.encoder, "If its folder has moved")
        ->needs(faq);
    add_index_reading(command);
    add_filter(command);
    command.get_option("--filter")->needs(index);
    add_choice(command, "--passage-format", kPassageFormatNames, arguments_.reader.format,
               "Default: auto");
    command.add_option("--top", arguments_.reader.top, "The candidates to show")->check(count());
    add_reading(command);
  }

  void add_index_commands() {
    IndexArguments& given = arguments_.index;
    CLI::App& indexing = add_command(app_, "index", "Make or update an index of documents", index);
    CLI::Option* paths = indexing.add_option("PATH", given.paths, "Files and folders");
    indexing.add_option("--out", given.file, "The index. Only what changed is embedded again")
        ->required();
    add_model(indexing, fmt::format("the index's own, or {}", kDefaultFaqEncoder));
    indexing.add_flag("--add", given.add, "Keep what the index has from other paths");
    CLI::Option* removal =
        indexing
            .add_option("--remove", given.remove,
                        "Drop a source or folder, and keep the rest; may be repeated")
            ->allow_extra_args(false);
    indexing.parse_complete_callback([=] {
      if (paths->empty() && removal->empty()) throw CLI::RequiredError("PATH");
    });
    indexing.add_flag("--no-titles", given.no_titles, "Leave out titles and backgrounds");
    indexing.add_option("--site", given.site, "The host of a Stack Exchange dump, for its links");

    CLI::App& searching =
        add_command(app_, "search", "Find the passages nearest to a question", search);
    searching.add_option("FILE", given.file, "An index")->required();
    add_text(searching, "QUESTION");
    searching.add_option("--top", given.top, "The passages to show")
        ->check(count())
        ->capture_default_str();
    add_filter(searching);
    add_model(searching, "the one it was made with");
  }

  void add_reader_commands() {
    CLI::App& asking = add_command(app_, "ask", "Answer a question", ask);
    add_text(asking, "QUESTION");
    add_knowledge(asking);

    CLI::App& talking = add_command(app_, "chat", "Hold a conversation", chat);
    add_jsonl(talking);
    talking.add_option("--conversation", arguments_.conversation,
                       "Go on from this file, and keep it up to date");
    add_knowledge(talking);

    CLI::App& scoring =
        add_command(app_, "eval", "Score a reader on SQuAD, QuAC, DoQA, FriendsQA or CSV", eval);
    scoring.add_option("DATA", arguments_.data, "JSON, plain or gzipped")->required();
    add_choice(scoring, "--history", kHistoryNames, arguments_.history,
               "The earlier answers that a dialogue's questions follow on. Default: own");
    scoring.add_option("--predictions", arguments_.predictions, "Write the answers to this file");
    scoring.add_option("--score", arguments_.score, "Score this predictions file, with no model")
        ->excludes("--history", "--predictions");
    scoring.add_option("--index", arguments_.index.file, "Find each passage in this index")
        ->excludes("--score");
    add_index_reading(scoring);
    add_device(scoring, arguments_.device);
    add_reading(scoring);
  }

  static void add_device(CLI::App& command, Device& device) {
    add_choice(command, "--device", kDeviceNames, device, "Default: CUDA if present");
  }

  void add_train_command() {
    TrainArguments& training = arguments_.training;
    TrainingRecipe& recipe = training.recipe;
    CLI::App& command = add_command(app_, "train", "Train a reader on labelled questions", train);
    command.add_option("DATA", training.data, "SQuAD, QuAC, DoQA, FriendsQA or CSV files")
        ->required();
    command.add_option("--out", training.out, "The folder to write, or to resume in")->required();
    add_model(command, kDefaultReader);
    command.add_option("--dev", training.dev, "Chooses the best model; may be repeated")
        ->allow_extra_args(false);
    command.add_flag("--overwrite", training.overwrite, "Replace another run in the folder");
    add_device(command, arguments_.device);
    command.add_option("--checkpoint-seconds", training.checkpoint_seconds)
        ->check(CLI::NonNegativeNumber.description(""))
        ->capture_default_str();

    command.option_defaults()->group("Recipe");
    CLI::Option* full =
        command.add_flag("--full", recipe.full, "Tune every weight, not an adapter");
    command.add_option("--rank", recipe.rank, "Of the adapter. Default: the model's own, or 32")
        ->check(count(1024))
        ->excludes(full);
    const CLI::Validator positive = CLI::PositiveNumber.description("");
    command.add_option("--epochs", recipe.epochs, "Default: 2, more for a small set")
        ->check(positive);
    command.add_option("--weights", recipe.weights, "Multiply each DATA's epochs; with commas")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option("--learning-rate", recipe.learning_rate, "Default: 5e-4, or 3e-5 with --full")
        ->check(positive);
    command.add_option("--batch", recipe.batch, "Windows in a step")
        ->check(count())
        ->capture_default_str();
    command.add_option("--dropout", recipe.dropout)->capture_default_str();
    command.add_option_function<double>(
        "--hold-out", [&recipe](double share) { recipe.hold_out = share; },
        "The share of each DATA that goes to dev. Default: 0.05 without --dev");
    command.add_option("--checks", recipe.checks, "How often dev is scored")
        ->check(count())
        ->capture_default_str();
    command.add_option("--seed", recipe.seed)->capture_default_str();
  }

  CLI::Option* add_faq_data(CLI::App& command) {
    FaqArguments& faq = arguments_.faq;
    CLI::Option* data = command.add_option("DATA", faq.data,
                                           "Files or folders of questions with answers or labels");
    command.add_option("--question-column", faq.columns.question_column,
                       "A header, or a number from 1");
    command.add_option("--answer-column", faq.columns.answer_column,
                       "A header, or a number from 1");
    command.add_option("--label-column", faq.columns.label_column, "A header, or a number from 1");
    command.add_flag("--all-warnings", faq.all_warnings, "Show more than the first 50");
    return data;
  }

  CLI::Option* add_faq_threshold(CLI::App& command) {
    return command
        .add_option_function<float>(
            "--threshold", [this](float value) { arguments_.faq.recipe.threshold = value; },
            "The confidence an answer needs; 0 always answers")
        ->check(CLI::Range(0.0, 1.0));
  }

  CLI::App& add_faq_user(CLI::App& parent, const std::string& name, const std::string& help,
                         void (*run)(const Arguments&)) {
    CLI::App& command = add_command(parent, name, help, run);
    command.add_option("FILE", arguments_.faq.file, "A trained FAQ")->required();
    add_model(command, "the one it was trained with");
    add_faq_threshold(command);
    return command;
  }

  CLI::App& add_faq_trainer(CLI::App& parent, const std::string& name, const std::string& help,
                            void (*run)(const Arguments&)) {
    CLI::App& command = add_command(parent, name, help, run);
    add_faq_data(command)->required();
    add_model(command, kDefaultFaqEncoder);
    command.add_flag("--search", arguments_.faq.recipe.search,
                     "Choose hyperparameters by cross-validation");
    command.add_option("--seed", arguments_.faq.recipe.seed, "Default: 0");
    return command;
  }

  void add_hyperparameters(CLI::App& command) {
    Hyperparameters& values = arguments_.faq.recipe.hyperparameters;
    command.option_defaults()->group("Hyperparameters")->always_capture_default();
    command.add_option("--hidden-units", values.hidden_units, "mlp");
    command.add_option("--epochs", values.epochs, "mlp");
    command.add_option("--dropout", values.dropout, "mlp");
    command.add_option("--cost", values.cost, "svm");
    command.add_option("--neighbours", values.neighbours, "knn and lfda");
    command.add_option("--dimensions", values.dimensions, "lfda");
    command.add_option("--shrinkage", values.shrinkage, "lfda");
  }

  void add_tuning(CLI::App& command) {
    FaqTuning& tuning = arguments_.faq.tuning;
    CLI::Option* tune =
        command.add_flag("--tune", arguments_.faq.tune, "Tune the encoder too; needs libtorch");
    command.add_option("--tune-steps", tuning.steps, "Default: 60 to 300")
        ->check(count())
        ->needs(tune);
    command.add_option("--tune-learning-rate", tuning.learning_rate, "Default: 1e-3")->needs(tune);
    add_device(command, tuning.device);
  }

  void add_faq_commands() {
    FaqArguments& faq = arguments_.faq;
    CLI::App& group = *app_.add_subcommand("faq", "Train and use a FAQ")->require_subcommand(1);

    CLI::App& training = add_faq_trainer(group, "train", "Train a FAQ", faq_train);
    training.add_option("--out", faq.out, "The file to write")->required();
    add_choice(training, "--vectoriser,--vectorizer", kVectoriserNames, faq.recipe.vectoriser,
               "Default: hybrid");
    add_choice(training, "--classifier", kClassifierNames, faq.recipe.classifier, "Default: mlp");
    add_faq_threshold(training);
    add_tuning(training);
    add_hyperparameters(training);

    CLI::App& asking = add_faq_user(group, "ask", "Answer a question from a FAQ", faq_ask);
    add_text(asking, "QUESTION");
    asking.add_option("--top", faq.top, "The candidates to give with --json")->check(count());

    CLI::App& scoring = add_faq_user(group, "eval", "Score a FAQ on labelled questions", faq_eval);
    add_faq_data(scoring)->required();
    scoring.add_option("--report", faq.report, "Write an HTML page with the triggering curve");

    CLI::App& updating =
        add_faq_user(group, "update", "Change entries or the threshold", faq_update);
    CLI::Option* changes = add_faq_data(updating);
    CLI::Option* removal = updating
                               .add_option("--remove", faq.remove,
                                           "A label, an answer or one question; may be repeated")
                               ->allow_extra_args(false);
    updating.add_flag("--replace", faq.replace, "DATA is the whole FAQ, not changes to it")
        ->needs(changes)
        ->excludes(removal);
    updating
        .add_flag("--automatic-threshold", faq.automatic_threshold,
                  "Go back to the one chosen from the data")
        ->excludes("--threshold");
    updating.add_option("--out", faq.out, "Default: FILE itself");

    CLI::App& comparing = add_faq_trainer(
        group, "compare", "Cross-validate every vectoriser and classifier", faq_compare);
    add_choices(comparing, "--vectorisers,--vectorizers", kVectoriserNames, faq.grid.vectorisers);
    add_choices(comparing, "--classifiers", kClassifierNames, faq.grid.classifiers);
  }

  void add_forum_command() {
    ForumArguments& given = arguments_.forum;
    CLI::App& command =
        add_command(app_, "forum", "Select the threads of a forum that suit dialogues", forum);
    command.add_option("DUMP", given.dump, "Posts.xml of a Stack Exchange site")->required();
    command.add_option("--out", given.out, "Write the kept threads as JSON Lines");
    command.add_option("--site", given.site, "The host for links. Default: from the path");
  }

  void add_serve_command(CLI::App& command) {
    studio::StudioOptions& studio = arguments_.serve.studio;
    command.add_option("--data", studio.folder, "The folder for the database and the models")
        ->required();
    command.add_option("--import", studio.imports,
                       "Data sets, documents or folders to ask people about");
    command.add_option("--dev", studio.dev,
                       "Data sets that judge a new model, and guide questions");
    command.add_option("--test", studio.test, "Data sets that are scored, and steer nothing");
    command.add_option("--faq", studio.faq, "From `askwell faq train`");
    command.add_option("--faq-encoder", arguments_.faq.encoder,
                       "If it has moved, or to start a FAQ with");
    command.add_option("--index", arguments_.index.file, "From `askwell index`");
    add_index_reading(command);
    add_reading(command);

    const CLI::Validator from_zero = CLI::Range(0.0, 1e8).description("");
    studio::ServerOptions& server = studio.server;
    command.option_defaults()->group("Keys");
    command
        .add_option("--access-key", server.access_key, "For every caller; needed beyond loopback")
        ->envname("ASKWELL_ACCESS_KEY");
    command.add_option("--admin-key", server.admin_key, "Default: admin.key in the data folder")
        ->envname("ASKWELL_ADMIN_KEY");

    command.option_defaults()->group("Serving")->always_capture_default();
    command.add_option("--host", server.host);
    command.add_option("--port", server.port, "0 takes a free one")
        ->check(CLI::Range(0, 65535).description(""));
    command
        .add_option("--rate-limit", server.rate_limit,
                    "Requests a minute from one address; 0 for none")
        ->check(from_zero);
    command.add_option("--max-body-bytes", server.max_body_bytes)->check(count());
    command
        .add_option("--workers", arguments_.serve.pool.workers,
                    "Answers at once; 0 for one a thread")
        ->check(from_zero);
    command
        .add_option("--queue", arguments_.serve.pool.queue, "Requests that may wait for a worker")
        ->check(from_zero);
    command
        .add_option("--review-limit", studio.review_limit,
                    "Live questions that may wait; 0 keeps none")
        ->check(from_zero);
    command.add_option("--dialogue-seconds", studio.dialogue_seconds)
        ->check(CLI::PositiveNumber.description(""));

    LearningOptions& learning = arguments_.serve.learning;
    command.option_defaults()->group("Learning");
    command.add_option("--train-batch", learning.batch, "The new answers that start a run")
        ->check(count(1'000'000'000));
    command
        .add_option("--train-seconds", studio.train_seconds,
                    "Between looks for a batch; 0 for none")
        ->check(from_zero);
    command.add_option("--replay", learning.replay, "Older answers for each new one")
        ->check(CLI::Range(0.0, 100.0).description(""));
    command.add_option("--epochs", learning.recipe.epochs)
        ->check(CLI::Range(1e-3, 1e3).description(""));
    command.add_option("--learning-rate", learning.recipe.learning_rate)
        ->check(CLI::Range(1e-9, 1.0).description(""));
    command.add_option("--snapshot-seconds", studio.snapshot_seconds, "0 for none on a schedule")
        ->check(from_zero);
    add_device(command, arguments_.device);
  }

  void add_model_commands() {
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

  Arguments& arguments_;
  CLI::App app_{"Answers questions from your own text.", "askwell"};
};

}  // namespace

std::optional<int> parse_arguments(int argc, char** argv, Arguments& arguments) {
  return Parser(arguments).parse(argc, argv);
}

}  // namespace askwell::cli
