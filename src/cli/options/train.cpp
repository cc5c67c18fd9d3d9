#include "cli/options/parser.hpp"

namespace askwell::cli {

void Parser::add_train_command() {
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
  CLI::Option* full = command.add_flag("--full", recipe.full, "Tune every weight, not an adapter");
  command.add_option("--rank", recipe.rank, "Of the adapter. Default: the model's own, or 32")
      ->check(count(1024))
      ->excludes(full);
  const CLI::Validator positive = CLI::PositiveNumber.description("");
  command.add_option("--epochs", recipe.epochs, "Default: 2, more for a small set")
      ->check(positive);
  command.add_option("--weights", recipe.weights, "Multiply each DATA's epochs; with commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--learning-rate", recipe.learning_rate, "Default: 5e-4, or 3e-5 with --full")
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

}  // namespace askwell::cli
