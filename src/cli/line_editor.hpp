#pragma once

#include <histedit.h>

#include <memory>
#include <optional>
#include <string>

namespace askwell::cli {

/// Reads lines from a terminal, with arrow keys and recall. It draws on standard error, and keeps
/// nothing on disk.
class LineEditor {
 public:
  LineEditor();

  /// Empty at the end of input.
  std::optional<std::string> read();

 private:
  std::unique_ptr<::History, decltype(&history_end)> history_;
  std::unique_ptr<EditLine, decltype(&el_end)> editor_;
};

}  // namespace askwell::cli
