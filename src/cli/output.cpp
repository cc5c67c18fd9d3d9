#include "cli/output.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "askwell/support/files.hpp"
#include "askwell/text/utf8.hpp"
#include "support/descriptor.hpp"

namespace askwell::cli {
namespace {

bool use_colour() { return !environment("NO_COLOR") && environment("TERM") != "dumb"; }

}  // namespace

void print_line(std::string_view line) {
  std::fwrite(line.data(), 1, line.size(), stdout);
  std::fputc('\n', stdout);
}

void print_json(const Record& record) { print_line(dump(record)); }

void print_record(const Record& record, bool json) {
  if (json) return print_json(record);
  for (const auto& [key, value] : record.items()) {
    const std::string text = value.is_string()         ? value.get<std::string>()
                             : value.is_number_float() ? fmt::format("{:.4g}", value.get<float>())
                                                       : dump(value);
    print_line(printable(fmt::format("{}: {}", key, text)));
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    fail_on_file("write", "standard output");
}

void note(std::string_view message) {
  std::fflush(stdout);
  std::fputs(("askwell: " + printable(message) + "\n").c_str(), stderr);
}

std::string printable(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    char32_t character = 0;
    const std::size_t length = peek_character(text, character);
    if (length == 0) {
      line += '?';
    } else if (character != ' ' && properties(character).category != UTF8PROC_CATEGORY_CC) {
      line += text.substr(0, length);
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return line;
}

std::string describe(const Citation& citation) {
  std::string place = citation.source;
  const bool record = record_mark(place) != std::string::npos;
  if (citation.line != 0 && !record) place += fmt::format(":{}", citation.line);
  if (!citation.heading.empty()) {
    place += ", " + citation.heading;
  } else if (record && !citation.title.empty()) {
    place += ", " + citation.title;
  }
  // A forum's licence asks for these wherever it is quoted.
  for (const auto& [name, value] : citation.metadata) {
    if (name == "link" || name == "author" || name == "licence") place += ", " + value;
  }
  return printable(place);
}

bool output_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

std::string highlighted(std::string_view text) {
  return use_colour() ? fmt::format("\x1b[1;32m{}\x1b[0m", text) : fmt::format("[{}]", text);
}

std::string dimmed(std::string_view text) {
  return use_colour() && output_is_terminal() ? fmt::format("\x1b[2m{}\x1b[0m", text)
                                              : std::string(text);
}

ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::erase() const {
  if (!stage_.empty() && ::isatty(STDERR_FILENO) != 0) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::note(std::string_view message) const {
  erase();
  cli::note(message);
}

void ProgressBar::operator()(std::string_view stage, std::size_t done, std::size_t total) {
  using std::chrono::milliseconds;
  constexpr std::size_t kWidth = 30;
  const bool attended = ::isatty(STDERR_FILENO) != 0;
  const Clock::time_point now = Clock::now();
  if (total == 0 || (!attended && unattended_ == Unattended::silent) ||
      (stage == stage_ && now - drawn_ < milliseconds(attended ? 100 : 30'000))) {
    return;
  }
  done = std::min(done, total);
  if (stage != stage_) {
    stage_ = stage;
    started_ = now;
    done_at_start_ = done;
  }
  drawn_ = now;
  std::string state = fmt::format("{:3}%", 100 * done / total);
  if (done > done_at_start_) {
    const double left = std::chrono::duration<double>(now - started_).count() *
                        static_cast<double>(total - done) /
                        static_cast<double>(done - done_at_start_);
    state += left < 120 ? fmt::format(", {:.0f} s left", left)
                        : fmt::format(", {:.0f} min left", left / 60);
  }
  if (!attended)
    return done > done_at_start_ ? cli::note(fmt::format("{} {}", stage, trim(state))) : void();
  const std::string bar(kWidth * done / total, '#');
  std::fputs(fmt::format("\r{} [{:<{}}] {}\x1b[K", stage, bar, kWidth, state).c_str(), stderr);
}

}  // namespace askwell::cli
