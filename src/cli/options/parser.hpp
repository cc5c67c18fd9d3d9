#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "askwell/model/hub.hpp"
#include "cli/commands.hpp"

namespace askwell::cli {

inline CLI::Validator count(std::size_t most = std::size_t{1} << 31) {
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

/// Declares the commands and their options, which fill in `Arguments`.
class Parser {
 public:
  explicit Parser(Arguments& arguments);
  std::optional<int> parse(int argc, char** argv);

 private:
  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help,
                        void (*run)(const Arguments&));
  void add_model(CLI::App& command, std::string_view fallback);
  void add_text(CLI::App& command, const std::string& name);
  void add_jsonl(CLI::App& command);
  void add_reading(CLI::App& command);
  void add_index_reading(CLI::App& command);
  static void add_device(CLI::App& command, Device& device);
  void add_model_commands();

  void add_filter(CLI::App& command);
  void add_knowledge(CLI::App& command);
  void add_index_commands();
  void add_reader_commands();
  void add_forum_command();

  void add_train_command();

  CLI::Option* add_faq_data(CLI::App& command);
  CLI::Option* add_faq_threshold(CLI::App& command);
  CLI::App& add_faq_user(CLI::App& parent, const std::string& name, const std::string& help,
                         void (*run)(const Arguments&));
  CLI::App& add_faq_trainer(CLI::App& parent, const std::string& name, const std::string& help,
                            void (*run)(const Arguments&));
  void add_hyperparameters(CLI::App& command);
  void add_tuning(CLI::App& command);
  void add_faq_commands();

  void add_serve_command(CLI::App& command);

  Arguments& arguments_;
  CLI::App app_{"Answers questions from your own text.", "askwell"};
};

}  // namespace askwell::cli
