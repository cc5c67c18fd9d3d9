#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "askwell/faq/data.hpp"
#include "askwell/formats/text_file.hpp"

namespace askwell {

struct FaqReadOptions {
  ReadOptions input{};
  /// For tables and JSON records whose columns have unusual names: a header, or a number from 1.
  std::string question_column{};
  std::string answer_column{};
  std::string label_column{};
};

struct FaqImport {
  FaqData data;
  /// What was odd but did not stop the import, each with its file and line.
  std::vector<std::string> warnings;
};

/// Reads files and folders in any of the formats of docs/faq-formats.md, as one FAQ.
FaqImport read_faq(std::span<const std::filesystem::path> paths,
                   const FaqReadOptions& options = {});

}  // namespace askwell
