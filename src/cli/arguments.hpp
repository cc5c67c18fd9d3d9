#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "askwell/formats/text_file.hpp"
#include "askwell/reader/options.hpp"

namespace askwell::cli {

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
  std::string data;
  std::string predictions;
  ReaderOptions reader;

  std::size_t tokens = 0;
  std::size_t batch = 1;
  double seconds = 1;
};

/// Returns an exit status if there is no command to run: after help, or a usage error.
std::optional<int> parse_arguments(int argc, char** argv, Arguments& arguments);

}  // namespace askwell::cli
