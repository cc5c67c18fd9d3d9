#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "formats/reply_records.hpp"

namespace askwell::cli {

void print_json(const Record& record);
/// With `json` as one object, else as a "key: value" line for each member.
void print_record(const Record& record, bool json);
void print_line(std::string_view line);
/// Throws if standard output could not be written.
void flush_output();

/// A message on standard error.
void note(std::string_view message);

/// `text` on one line, with nothing that a terminal would obey.
std::string printable(std::string_view text);

/// "file:line, heading", on one printable line.
std::string describe(const Citation& citation);

bool output_is_terminal();
/// Both honour NO_COLOR.
std::string highlighted(std::string_view text);
std::string dimmed(std::string_view text);

/// A bar on standard error. It fits askwell::Progress through std::ref.
class ProgressBar {
 public:
  /// What it does when standard error is not a terminal: nothing, or a line now and then.
  enum class Unattended { silent, log };

  explicit ProgressBar(Unattended unattended = Unattended::silent) : unattended_(unattended) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void operator()(std::string_view stage, std::size_t done, std::size_t total);
  /// A message on a line of its own.
  void note(std::string_view message) const;

 private:
  using Clock = std::chrono::steady_clock;
  void erase() const;

  Unattended unattended_;
  std::string stage_;
  std::size_t done_at_start_ = 0;
  Clock::time_point started_;
  Clock::time_point drawn_;
};

}  // namespace askwell::cli
