#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "askwell/text/bpe.hpp"
#include "askwell/text/byte_words.hpp"
#include "askwell/text/clean_text.hpp"
#include "askwell/text/token.hpp"
#include "askwell/text/wordpiece.hpp"
#include "askwell/text/words.hpp"

namespace askwell {

/// A term that a model's author added to the vocabulary. It is found before words are split.
struct AddedToken {
  TokenId id = 0;
  bool any_case = false;
  bool whole_word = false;
};

struct ByteLevelSpec {
  std::string merges;  ///< One "left right" a line, by rank.
  bool add_prefix_space = false;
};

struct TokenizerSpec {
  std::vector<std::string> vocabulary;  ///< Indexed by id.
  Normalization normalization;          ///< Only WordPiece applies it.
  std::vector<AddedToken> added;
  /// Control tokens, and added ones that the base vocabulary lacks: never pieces of a word.
  std::vector<TokenId> reserved{};
  std::string unknown = "[UNK]";
  std::string start = "[CLS]";
  std::string separator = "[SEP]";
  std::optional<ByteLevelSpec> byte_level{};  ///< Without it, WordPiece.
};

/// BERT's WordPiece or RoBERTa's byte-level BPE. Threads can share it. Text never yields a control
/// token.
class Tokenizer {
 public:
  explicit Tokenizer(TokenizerSpec spec)
      : spec_(std::move(spec)),
        unknown_(require(spec_.unknown)),
        start_(require(spec_.start)),
        separator_(require(spec_.separator)),
        pieces_(make_pieces()) {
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
    if (text.size() >= std::numeric_limits<std::uint32_t>::max()) {
      fail(ErrorCode::limit_exceeded, "a text of 4 GiB or more cannot be tokenized");
    }
    if (!byte_level()) {
      WordSplitter words(spec_.normalization, accents,
                         [&](const Word& word) { spell(word, tokens); });
      around_added(text, tokens,
                   [&](std::string_view head, std::size_t from) { words.split(head, from); });
    } else if (accents == Accents::as_written) {
      encode_bytes(text, tokens);
    } else {
      encode_clean(CleanText(text), tokens);
    }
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

  [[nodiscard]] bool byte_level() const { return spec_.byte_level.has_value(); }
  [[nodiscard]] std::size_t size() const { return spec_.vocabulary.size(); }
  [[nodiscard]] const Normalization& normalization() const { return spec_.normalization; }
  [[nodiscard]] TokenId unknown() const { return unknown_; }
  [[nodiscard]] TokenId start() const { return start_; }
  [[nodiscard]] TokenId separator() const { return separator_; }

 private:
  using Pieces = std::variant<WordPiece, Bpe>;

  [[nodiscard]] TokenId require(std::string_view token) const {
    const std::optional<TokenId> id = find(token);
    if (!id) fail(ErrorCode::bad_file, "the vocabulary has no token '{}'", token);
    return *id;
  }

  [[nodiscard]] Pieces make_pieces() {
    std::vector<bool> reserved(size());
    for (const TokenId id : spec_.reserved) reserved.at(id) = true;
    reserved[unknown_] = reserved[start_] = reserved[separator_] = true;
    if (!byte_level()) return WordPiece(spec_.vocabulary, reserved);
    const std::string merges = std::move(spec_.byte_level->merges);  // Not needed afterwards.
    return Bpe(spec_.vocabulary, merges, reserved);
  }

  /// Appends the added tokens of `text`. Around them, `split(head, from)` appends the tokens of
  /// `head`, a prefix of `text`, from byte `from` on.
  template <class Split>
  void around_added(std::string_view text, std::vector<Token>& tokens, const Split& split) const {
    std::size_t done = 0;
    for (std::size_t at = 0; !spec_.added.empty() && at < text.size();
         at = std::max(at + 1, done)) {
      if (const std::optional<Token> added = added_token_at(text, at)) {
        split(text.substr(0, at), done);
        tokens.push_back(*added);
        done = added->end;
      }
    }
    split(text, done);
  }

  void encode_clean(const CleanText& clean, std::vector<Token>& tokens) const {
    const std::size_t first = tokens.size();
    encode_bytes(clean.text(), tokens);
    bool after_space = false;
    for (Token& token : std::span(tokens).subspan(first)) {
      token.continues_word = token.continues_word || after_space;
      // A space by itself belongs to the next character, so that no answer ends on it.
      after_space = token.begin == token.end;
      std::size_t end = token.end;
      if (after_space) next_character(clean.text(), end);
      const ByteRange origin = clean.origin({token.begin, static_cast<std::uint32_t>(end)});
      token.begin = origin.begin;
      token.end = origin.end;
    }
  }

  void encode_bytes(std::string_view text, std::vector<Token>& tokens) const {
    const std::size_t first = tokens.size();
    const bool add_space = spec_.byte_level->add_prefix_space;
    if (add_space) check_utf8(text);  // The place of an error would be one in the copy below.
    around_added(text, tokens, [&](std::string_view head, std::size_t from) {
      if (!add_space || from == head.size() || head[from] == ' ')
        return merge_words(head, from, tokens);
      const std::size_t before = tokens.size();
      merge_words(std::string(" ").append(head.substr(from)), 0, tokens);
      for (Token& token : std::span(tokens).subspan(before)) {
        token.begin = static_cast<std::uint32_t>(from + std::max(token.begin, 1U) - 1);
        token.end = static_cast<std::uint32_t>(from + token.end - 1);
      }
    });
    for (Token& token : std::span(tokens).subspan(first))
      byte_words::fit_to_characters(text, token);
  }

  /// Appends tokens from byte `from` on, each with the exact bytes that it spells.
  void merge_words(std::string_view text, std::size_t from, std::vector<Token>& tokens) const {
    const Bpe& bpe = std::get<Bpe>(pieces_);
    for (auto at = static_cast<std::uint32_t>(from); at < text.size();) {
      bpe.split(text.substr(at, byte_words::word_end(text, at) - at),
                [&](TokenId id, std::uint32_t bytes) {
                  tokens.push_back({id, at, at + bytes});
                  at += bytes;
                });
    }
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
    if (word.too_long || !std::get<WordPiece>(pieces_).split(word.text, fold, emit)) {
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
  Pieces pieces_;
  std::array<std::vector<AddedToken>, 256> added_by_initial_;
};

}  // namespace askwell
