#include "cli/options/parser.hpp"

namespace askwell::cli {

CLI::Option* Parser::add_faq_data(CLI::App& command) {
  FaqArguments& faq = arguments_.faq;
  CLI::Option* data =
      command.add_option("DATA", faq.data, "Files or folders of questions with answers or labels");
  command.add_option("--question-column", faq.columns.question_column,
                     "A header, or a number from 1");
  command.add_option("--answer-column", faq.columns.answer_column, "A header, or a number from 1");
  command.add_option("--label-column", faq.columns.label_column, "A header, or a number from 1");
  command.add_flag("--all-warnings", faq.all_warnings, "Show more than the first 50");
  return data;
}

CLI::Option* Parser::add_faq_threshold(CLI::App& command) {
  return command
      .add_option_function<float>(
          "--threshold", [this](float value) { arguments_.faq.recipe.threshold = value; },
          "The confidence an answer needs; 0 always answers")
      ->check(CLI::Range(0.0, 1.0));
}

CLI::App& Parser::add_faq_user(CLI::App& parent, const std::string& name, const std::string& help,
                               void (*run)(const Arguments&)) {
  CLI::App& command = add_command(parent, name, help, run);
  command.add_option("FILE", arguments_.faq.file, "A trained FAQ")->required();
  add_model(command, "the one it was trained with");
  add_faq_threshold(command);
  return command;
}

CLI::App& Parser::add_faq_trainer(CLI::App& parent, const std::string& name,
                                  const std::string& help, void (*run)(const Arguments&)) {
  CLI::App& command = add_command(parent, name, help, run);
  add_faq_data(command)->required();
  add_model(command, kDefaultFaqEncoder);
  command.add_flag("--search", arguments_.faq.recipe.search,
                   "Choose hyperparameters by cross-validation");
  command.add_option("--seed", arguments_.faq.recipe.seed, "Default: 0");
  return command;
}

void Parser::add_hyperparameters(CLI::App& command) {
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

void Parser::add_tuning(CLI::App& command) {
  FaqTuning& tuning = arguments_.faq.tuning;
  CLI::Option* tune =
      command.add_flag("--tune", arguments_.faq.tune, "Tune the encoder too; needs libtorch");
  command.add_option("--tune-steps", tuning.steps, "Default: 60 to 300")
      ->check(count())
      ->needs(tune);
  command.add_option("--tune-learning-rate", tuning.learning_rate, "Default: 1e-3")->needs(tune);
  add_device(command, tuning.device);
}

void Parser::add_faq_commands() {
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

  for (CLI::App* command : {&asking, &scoring}) {
    command->add_flag("--always-encode", faq.always_encode,
                      "Run the encoder even where the words leave no doubt");
  }

  CLI::App& updating = add_faq_user(group, "update", "Change entries or the threshold", faq_update);
  CLI::Option* changes = add_faq_data(updating);
  CLI::Option* removal =
      updating
          .add_option("--remove", faq.remove, "A label, an answer or one question; may be repeated")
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

}  // namespace askwell::cli
