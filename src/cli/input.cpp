#include "cli/input.hpp"

#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "cli/output.hpp"
#include "support/json.hpp"

namespace askwell::cli {
namespace {

using Answerer = std::function<void(std::span<const std::string_view>)>;

std::string place_of(std::size_t line) { return fmt::format("standard input, line {}", line); }

class Lines {
 public:
  Lines(const Arguments& arguments, const InputRules& rules)
      : arguments_(arguments), rules_(rules) {
    std::ios::sync_with_stdio(false);  // Lets the stream say whether input is waiting.
    source_ = std::cin.rdbuf();
    // With a passage, the option names the encoding of that file.
    if (arguments.input.encoding.empty() || !arguments.passage.empty()) return;
    decoded_.str(read_text("/dev/stdin", arguments.input));
    source_ = &decoded_;
  }

  [[nodiscard]] bool waiting() const { return source_->in_avail() > 0; }
  [[nodiscard]] bool ended() const { return source_->sgetc() == EOF; }
  [[nodiscard]] std::size_t number() const { return number_; }

  /// The text of the next line, unless it is a blank one to skip.
  std::optional<std::string> next() {
    constexpr std::size_t kLongestEscape = 6;
    ++number_;
    std::string line;
    for (int byte = source_->sbumpc(); byte != EOF && byte != '\n'; byte = source_->sbumpc()) {
      line += static_cast<char>(byte);
      if (line.size() / (kLongestEscape + 1) > rules_.limit) break;
    }
    check_size("it", line.size() / (kLongestEscape + 1), rules_.limit, rules_.limit_name);
    if (number_ == 1 && line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    if (line.ends_with('\r')) line.pop_back();
    if (trim(line).empty() && (arguments_.jsonl || !rules_.keep_blank_lines)) return std::nullopt;
    return arguments_.jsonl ? member<std::string>(parse_json(line, arguments_.input.limits), "text")
                            : line;
  }

 private:
  const Arguments& arguments_;
  InputRules rules_;
  std::stringbuf decoded_;
  std::streambuf* source_ = nullptr;
  std::size_t number_ = 0;
};

class Pending {
 public:
  void add(std::string text, std::size_t line) {
    bytes_ += text.size();
    texts_.push_back(std::move(text));
    lines_.push_back(line);
  }

  [[nodiscard]] bool full() const { return texts_.size() >= 256 || bytes_ >= 1 << 20; }

  void flush(const Answerer& answer) {
    const std::vector<std::string_view> texts(texts_.begin(), texts_.end());
    const auto one_by_one = [&] {
      for (std::size_t i = 0; i < texts.size(); ++i)
        with_place([&] { return place_of(lines_[i]); }, [&] { answer({&texts[i], 1}); });
    };
    if (texts.size() <= 1) {
      one_by_one();
    } else {
      try {
        answer(texts);
      } catch (const Error&) {
        one_by_one();  // To answer what can be, and to find the line at fault.
      }
    }
    flush_output();
    *this = {};
  }

 private:
  std::vector<std::string> texts_;
  std::vector<std::size_t> lines_;
  std::size_t bytes_ = 0;
};

}  // namespace

void for_each_batch(const Arguments& arguments, const InputRules& rules, const Answerer& answer) {
  if (arguments.text) return answer(std::vector<std::string_view>{*arguments.text});
  Lines lines(arguments, rules);
  Pending pending;
  while (!lines.ended()) {
    try {
      if (std::optional<std::string> text = lines.next())
        pending.add(*std::move(text), lines.number());
    } catch (const Error& error) {
      pending.flush(answer);
      fail(error.code(), "{}: {}", place_of(lines.number()), error.what());
    }
    if (rules.one_at_a_time || pending.full() || !lines.waiting()) pending.flush(answer);
  }
  pending.flush(answer);
}

}  // namespace askwell::cli
