#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "askwell/assistant/assistant.hpp"
#include "askwell/eval/history.hpp"
#include "askwell/faq/training.hpp"
#include "askwell/formats/faq_files.hpp"
#include "askwell/learn/learner.hpp"
#include "askwell/learn/model_pool.hpp"
#include "askwell/reader/options.hpp"
#include "askwell/train/faq_tuning.hpp"
#include "askwell/train/reader_training.hpp"
#include "studio/options.hpp"

namespace askwell::cli {

struct FaqArguments {
  std::string file;
  std::string encoder;
  std::vector<std::string> data;
  FaqReadOptions columns;
  bool all_warnings = false;
  std::string out;
  FaqRecipe recipe;
  bool tune = false;
  FaqTuning tuning;
  FaqGrid grid;
  std::vector<std::string> remove;
  bool replace = false;
  bool automatic_threshold = false;
  std::size_t top = FaqAskOptions().top;
  bool always_encode = false;
  std::string report;
};

struct IndexArguments {
  std::string file;
  std::string encoder;
  std::vector<std::string> paths;
  std::vector<std::string> remove;
  bool add = false;
  bool no_titles = false;
  std::string site;
  Filter filter;
  std::size_t top = Searcher::kDefaultTop;
  std::size_t passages = AssistantOptions().passages;
};

struct TrainArguments {
  std::vector<std::string> data;
  std::vector<std::string> dev;
  std::string out;
  TrainingRecipe recipe;
  double checkpoint_seconds = TrainingResources().checkpoint_seconds;
  bool overwrite = false;
};

struct ForumArguments {
  std::string dump;
  std::string out;
  std::string site;
};

struct ServeArguments {
  studio::StudioOptions studio;
  LearningOptions learning;
  PoolOptions pool;
};

struct Arguments {
  void (*command)(const Arguments&) = nullptr;

  bool json = false;
  bool jsonl = false;
  std::string model;
  ModelOptions loading;
  SessionOptions session;
  ReadOptions input;
  /// The question or text. If absent, standard input is read.
  std::optional<std::string> text;

  std::string passage;
  std::string conversation;
  std::string data;
  std::string predictions;
  std::string score;  ///< A predictions file to score in place of a model.
  History history = History::own;
  ReaderOptions reader;
  FaqArguments faq;
  IndexArguments index;
  TrainArguments training;
  ForumArguments forum;
  ServeArguments serve;
  Device device = Device::automatic;

  std::size_t tokens = 0;
  std::size_t batch = 1;
  double seconds = 1;
};

/// Returns an exit status if there is no command to run: after help, or a usage error.
std::optional<int> parse_arguments(int argc, char** argv, Arguments& arguments);

}  // namespace askwell::cli
