#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/text/wordpiece.hpp"
#include "askwell/text/words.hpp"

namespace askwell {

/// A token, and the half-open range of bytes that it came from.
struct Token {
  TokenId id;
  std::uint32_t begin;
  std::uint32_t end;
  bool continues_word = false;  ///< No answer starts here, or ends just before.

  bool operator==(const Token&) const = default;
};

/// A term that a model's author added to the vocabulary. It is found before words are split.
struct AddedToken {
  TokenId id = 0;
  bool any_case = false;
  bool whole_word = false;
};

struct TokenizerSpec {
  std::vector<std::string> vocabulary;  ///< Indexed by id.
  Normalization normalization;
  std::vector<AddedToken> added;
  /// Control tokens, and added ones that the base vocabulary lacks: never pieces of a word.
  std::vector<TokenId> reserved{};
  std::string unknown = "[UNK]";
  std::string start = "[CLS]";
  std::string separator = "[SEP]";
};

/// BERT's tokenizer. Immutable, so threads can share it. Text never yields a control token.
class Tokenizer {
 public:
  explicit Tokenizer(TokenizerSpec spec)
      : spec_(std::move(spec)),
        unknown_(require(spec_.unknown)),
        start_(require(spec_.start)),
        separator_(require(spec_.separator)),
        reserved_(mark_reserved()),
        pieces_(spec_.vocabulary, reserved_) {
    std::erase_if(spec_.added, [&](const AddedToken& added) { return text(added.id).empty(); });
    std::stable_sort(spec_.added.begin(), spec_.added.end(), [&](const auto& a, const auto& b) {
      return text(a.id).size() > text(b.id).size();
    });
    for (const AddedToken& added : spec_.added)
      added_by_initial_[initial(text(added.id))].push_back(added);
  }

  /// Appends the tokens of `text`, which must be UTF-8.
  void encode(std::string_view text, std::vector<Token>& tokens,
              Accents accents = Accents::as_written) const {
    if (text.size() > std::numeric_limits<std::uint32_t>::max()) {
      fail(ErrorCode::limit_exceeded, "a text of 4 GiB or more cannot be tokenized");
    }
    WordSplitter words(spec_.normalization, accents,
                       [&](const Word& word) { spell(word, tokens); });
    std::size_t done = 0;
    for (std::size_t at = 0; !spec_.added.empty() && at < text.size();
         at = std::max(at + 1, done)) {
      if (const std::optional<Token> added = added_token_at(text, at)) {
        words.split(text.substr(0, at), done);
        tokens.push_back(*added);
        done = added->end;
      }
    }
    words.split(text, done);
  }

  [[nodiscard]] std::vector<Token> encode(std::string_view text) const {
    std::vector<Token> tokens;
    encode(text, tokens);
    return tokens;
  }

  [[nodiscard]] const std::string& text(TokenId id) const {
    if (id >= size()) fail(ErrorCode::invalid_argument, "no token has the id {}", id);
    return spec_.vocabulary[id];
  }

  [[nodiscard]] std::optional<TokenId> find(std::string_view token) const {
    const auto found = std::find(spec_.vocabulary.begin(), spec_.vocabulary.end(), token);
    if (found == spec_.vocabulary.end()) return std::nullopt;
    return static_cast<TokenId>(found - spec_.vocabulary.begin());
  }

  [[nodiscard]] bool continues_word(TokenId id) const {
    return text(id).starts_with(WordPiece::kContinuation) && !reserved_[id];
  }

  [[nodiscard]] std::size_t size() const { return spec_.vocabulary.size(); }
  [[nodiscard]] const Normalization& normalization() const { return spec_.normalization; }
  [[nodiscard]] TokenId unknown() const { return unknown_; }
  [[nodiscard]] TokenId start() const { return start_; }
  [[nodiscard]] TokenId separator() const { return separator_; }

 private:
  [[nodiscard]] TokenId require(std::string_view token) const {
    const std::optional<TokenId> id = find(token);
    if (!id) fail(ErrorCode::bad_file, "the vocabulary has no token '{}'", token);
    return *id;
  }

  [[nodiscard]] std::vector<bool> mark_reserved() const {
    std::vector<bool> marks(size());
    for (const TokenId id : spec_.reserved) marks.at(id) = true;
    marks[unknown_] = marks[start_] = marks[separator_] = true;
    return marks;
  }

  void spell(const Word& word, std::vector<Token>& tokens) const {
    const std::size_t before = tokens.size();
    const bool fold_case = spec_.normalization.lowercase;
    const auto fold = [fold_case](char byte) { return fold_case ? ascii_lower(byte) : byte; };
    std::uint32_t at = 0;
    const auto emit = [&](TokenId id, std::uint32_t bytes) {
      tokens.push_back(word.origins == nullptr
                           ? Token{id, word.range.begin + at, word.range.begin + at + bytes}
                           : Token{id, word.origins[at].begin, word.origins[at + bytes - 1].end});
      tokens.back().continues_word = at != 0;
      at += bytes;
    };
    if (word.too_long || !pieces_.split(word.text, fold, emit)) {
      tokens.resize(before);
      tokens.push_back({unknown_, word.range.begin, word.range.end});
    }
  }

  static unsigned char initial(std::string_view text) {
    return static_cast<unsigned char>(ascii_lower(text.front()));
  }

  [[nodiscard]] std::optional<Token> added_token_at(std::string_view source, std::size_t at) const {
    const auto in_word = [&](std::size_t position) {
      if (position >= source.size()) return false;
      const auto byte = static_cast<unsigned char>(source[position]);
      return byte >= 0x80 || byte == '_' ||
             characters::ascii_kind(byte) == characters::Kind::letter;
    };
    for (const AddedToken& added : added_by_initial_[initial(source.substr(at))]) {
      const std::string& wanted = text(added.id);
      const std::string_view found = source.substr(at, wanted.size());
      const auto same = [&](char a, char b) {
        return added.any_case ? ascii_lower(a) == ascii_lower(b) : a == b;
      };
      const std::size_t end = at + wanted.size();
      if (!std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(), same)) continue;
      if (added.whole_word && ((at > 0 && in_word(at - 1)) || in_word(end))) continue;
      return Token{added.id, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end)};
    }
    return std::nullopt;
  }

  TokenizerSpec spec_;
  TokenId unknown_;
  TokenId start_;
  TokenId separator_;
  std::vector<bool> reserved_;
  WordPiece pieces_;
  std::array<std::vector<AddedToken>, 256> added_by_initial_;
};

}  // namespace askwell
