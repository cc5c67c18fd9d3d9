#include "model/token_tables.hpp"

#include <algorithm>
#include <charconv>

#include "askwell/text/utf8.hpp"

namespace askwell {
namespace {

constexpr std::size_t kMaxTokens = std::size_t{1} << 21;

/// Steps through JSON. It checks what it reads, but not what it skips.
class Scanner {
 public:
  explicit Scanner(std::string_view text)
      : text_(text), at_(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0) {}

  [[nodiscard]] std::size_t position() const { return at_; }

  /// The next byte that is not white space, or zero at the end.
  char peek() {
    while (byte() == ' ' || byte() == '\n' || byte() == '\r' || byte() == '\t') ++at_;
    return byte();
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  void expect(char wanted) {
    if (!take(wanted)) refuse(fmt::format("'{}' is expected", wanted));
  }

  void expect_end() {
    peek();
    if (at_ != text_.size()) refuse("the end of the file is expected");
  }

  /// Calls `read()` before each item of an array or an object.
  template <class Read>
  void items(char open, char close, const Read& read) {
    expect(open);
    if (take(close)) return;
    do {
      read();
    } while (take(','));
    expect(close);
  }

  /// Calls `read(key)` before each value of an object.
  template <class Read>
  void members(const Read& read) {
    items('{', '}', [&] {
      const std::string_view key = string();
      expect(':');
      read(key);
    });
  }

  /// The result lasts until the next string is read.
  std::string_view string() {
    expect('"');
    std::string_view run = plain_run();
    if (byte() != '"') {
      for (unescaped_ = run; byte() != '"'; unescaped_ += plain_run()) unescape();
      run = unescaped_;
    }
    ++at_;
    return run;
  }

  std::optional<std::size_t> whole_number() {
    const bool zero = peek() == '0';
    std::size_t value = 0;
    const char* first = text_.data() + at_;
    const auto [last, error] = std::from_chars(first, text_.data() + text_.size(), value);
    at_ += last - first;
    const bool fraction = byte() == '.' || ascii_lower(byte()) == 'e';
    if (error != std::errc{} || fraction || (zero && last - first > 1)) return std::nullopt;
    return value;
  }

  /// Moves to the comma or the bracket after a value.
  void skip_value() {
    for (std::size_t depth = 0; peek() != 0;) {
      const char next = byte();
      const bool closes = next == ']' || next == '}';
      if (depth == 0 && (closes || next == ',')) return;
      if (next == '"') {
        string();
        continue;
      }
      if (next == '[' || next == '{') ++depth;
      if (closes) --depth;
      ++at_;
    }
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    fail(ErrorCode::bad_file, "line {}: {}",
         1 + std::count(text_.begin(), text_.begin() + at_, '\n'), cause);
  }

 private:
  [[nodiscard]] char byte() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  /// Up to a quote or an escape.
  std::string_view plain_run() {
    const std::size_t begin = at_;
    while (true) {
      const auto next = static_cast<unsigned char>(byte());
      if (next == '"' || next == '\\') break;
      if (next < ' ') refuse("a string is not closed");
      if (next < 0x80) {
        ++at_;
      } else if (next >= 0xC2 && next < 0xE0 && inside_character(text_, at_ + 1)) {
        at_ += 2;  // Most byte-level tokens have such a character, and decoding it is slow.
      } else {
        next_character(text_, at_);
      }
    }
    return text_.substr(begin, at_ - begin);
  }

  void unescape() {
    if (text_.substr(at_).starts_with("\\u")) {
      char32_t code = code_unit();
      if (code >= 0xD800 && code < 0xE000) {
        const char32_t low = code_unit();
        if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000) refuse("a surrogate has no partner");
        code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
      }
      return append_character(unescaped_, code);
    }
    ++at_;
    const std::size_t index = std::string_view("\"\\/bfnrt").find(byte());
    if (index == std::string_view::npos) refuse("an escape is not valid");
    unescaped_ += "\"\\/\b\f\n\r\t"[index];
    ++at_;
  }

  char32_t code_unit() {
    const std::string_view escape = text_.substr(at_, 6);
    const char* last = escape.data() + escape.size();
    std::uint32_t code = 0;
    if (escape.size() != 6 || !escape.starts_with("\\u") ||
        std::from_chars(escape.data() + 2, last, code, 16).ptr != last) {
      refuse("an escape is not valid");
    }
    at_ += escape.size();
    return code;
  }

  std::string_view text_;
  std::size_t at_;
  std::string unescaped_;
};

void scan_vocabulary(Scanner& scanner, TokenTables& tables) {
  scanner.members([&](std::string_view token) { tables.place(token, scanner.whole_number()); });
}

void scan_merges(Scanner& scanner, std::string& merges) {
  scanner.items('[', ']', [&] {
    const std::size_t begin = merges.size();
    const bool pair = scanner.take('[');
    merges += scanner.string();
    if (pair) {
      scanner.expect(',');
      merges.append(" ").append(scanner.string());
      scanner.expect(']');
    }
    // Each must stay one line that is not blank. No token has a tab, so BPE refuses such a merge
    // in its turn, after the kind of tokenizer has been checked.
    std::replace(merges.begin() + static_cast<std::ptrdiff_t>(begin), merges.end(), '\n', '\t');
    if (merges.size() == begin) merges += '\t';
    merges += '\n';
  });
}

/// If `scan` fails because `text` is not JSON, the real parser says why and where.
template <class Scan>
auto with_syntax_errors(std::string_view text, const Scan& scan) {
  try {
    return scan();
  } catch (const Error&) {
    parse_json(text);
    throw;
  }
}

}  // namespace

Json TokenTables::read_tokenizer(std::string_view text) {
  Scanner scanner(text);
  std::string rest;
  std::size_t copied = 0;
  // Growing would copy them to fresh pages, while room that stays unused costs nothing.
  vocabulary.reserve(std::min(text.size() / 12, kMaxTokens));
  merges.reserve(text.size());
  const auto read_model_member = [&](std::string_view key) {
    const bool is_vocabulary = key == "vocab" && scanner.peek() == '{';
    if (!is_vocabulary && (key != "merges" || scanner.peek() != '[')) return scanner.skip_value();
    rest += text.substr(copied, scanner.position() + 1 - copied);
    is_vocabulary ? scan_vocabulary(scanner, *this) : scan_merges(scanner, merges);
    copied = scanner.position() - 1;
  };
  return with_syntax_errors(text, [&] {
    scanner.members([&](std::string_view key) {
      key == "model" && scanner.peek() == '{' ? scanner.members(read_model_member)
                                              : scanner.skip_value();
    });
    return parse_json(rest.append(text.substr(copied)));
  });
}

void TokenTables::read_vocabulary(std::string_view text) {
  with_syntax_errors(text, [&] {
    Scanner scanner(text);
    scan_vocabulary(scanner, *this);
    scanner.expect_end();
  });
}

TokenId TokenTables::place(std::string_view token, std::optional<std::size_t> id) {
  if (!id || *id >= kMaxTokens) {
    fail(ErrorCode::bad_file, "the id of the token '{}' is not a whole number below {}", token,
         kMaxTokens);
  }
  if (*id >= vocabulary.size()) vocabulary.resize(*id + 1);
  std::string& slot = vocabulary[*id];
  if (!slot.empty() && slot != token)
    fail(ErrorCode::bad_file, "the tokens '{}' and '{}' share the id {}", slot, token, *id);
  slot = token;
  return static_cast<TokenId>(*id);
}

}  // namespace askwell
