#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/text/tokenizer.hpp"
#include "askwell/text/transcript.hpp"

namespace askwell {

/// Tokens [begin, end).
struct TokenRange {
  std::size_t begin;
  std::size_t end;
};

/// A passage's tokens, and how they map to its bytes and utterances. It borrows the text.
class TokenizedPassage {
 public:
  /// The part of tokens that no answer may hold, such as the colon after a speaker's name.
  static constexpr std::uint32_t kNoPart = UINT32_MAX;

  TokenizedPassage(std::string_view text, std::vector<Token> tokens,
                   std::span<const Utterance> utterances = {})
      : text_(text), tokens_(std::move(tokens)) {
    join_numbers();
    if (!utterances.empty()) divide(utterances);
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::span<const Token> tokens() const { return tokens_; }

  /// An answer lies within one part: a speaker's name, an utterance, or all of a plain text.
  [[nodiscard]] std::uint32_t part(std::size_t token) const {
    return parts_.empty() ? 0 : parts_[token];
  }
  [[nodiscard]] std::optional<std::size_t> utterance(std::size_t token) const {
    return parts_.empty() ? std::nullopt : std::optional<std::size_t>(parts_[token] / 2);
  }

  /// The tokens that overlap `bytes`.
  [[nodiscard]] TokenRange tokens_in(TextRange bytes) const {
    const auto count = [&](const auto& before) {
      return static_cast<std::size_t>(std::partition_point(tokens_.begin(), tokens_.end(), before) -
                                      tokens_.begin());
    };
    const std::size_t begin = count([&](const Token& token) { return token.end <= bytes.start; });
    const std::size_t end = count([&](const Token& token) { return token.begin < bytes.end; });
    return {begin, std::max(begin, end)};
  }

  [[nodiscard]] TextRange bytes_of(TokenRange range) const {
    const std::string_view reach =
        text_.substr(0, range.end < tokens_.size() ? tokens_[range.end].begin : text_.size());
    std::size_t end = tokens_[range.end - 1].end;
    // Stripped accents lie outside every token, but belong to the word before them.
    for (std::size_t next = end; next < reach.size(); end = next) {
      if (characters::kind(next_character(reach, next)) != characters::Kind::accent) break;
    }
    return {tokens_[range.begin].begin, end};
  }

 private:
  /// "£3" is a wrong quotation of "£3.40", so such a number counts as one word.
  void join_numbers() {
    const auto is_digit = [&](std::size_t at) {
      return at < text_.size() && text_[at] >= '0' && text_[at] <= '9';
    };
    for (std::size_t i = 1; i + 1 < tokens_.size(); ++i) {
      const std::size_t at = tokens_[i].begin;
      const bool mark = text_[at] == '.' || text_[at] == ',' || text_[at] == ':';
      if (mark && is_digit(at - 1) && is_digit(at + 1) && tokens_[i + 1].begin == at + 1)
        tokens_[i].continues_word = tokens_[i + 1].continues_word = true;
    }
  }

  void divide(std::span<const Utterance> utterances) {
    parts_.assign(tokens_.size(), kNoPart);
    std::size_t covered = 0;
    for (std::size_t part = 0; part < 2 * utterances.size(); ++part) {
      const bool speaker = part % 2 == 0;
      const TextRange bytes = speaker ? utterances[part / 2].speaker : utterances[part / 2].text;
      if (bytes.start == bytes.end) continue;
      if (bytes.start < covered || bytes.start > bytes.end || bytes.end > text_.size()) {
        fail(ErrorCode::invalid_argument, "utterance {} is out of order or outside the text",
             part / 2);
      }
      covered = bytes.end;
      const auto [begin, end] = tokens_in(bytes);
      for (std::size_t token = begin; token < end; ++token) {
        parts_[token] = static_cast<std::uint32_t>(part);
        // A name is quoted whole, so it counts as one word.
        tokens_[token].continues_word =
            token != begin && (speaker || tokens_[token].continues_word);
      }
      if (end < tokens_.size()) tokens_[end].continues_word = false;
    }
    if (std::ranges::all_of(parts_, [](std::uint32_t part) { return part == kNoPart; }))
      parts_.clear();
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<std::uint32_t> parts_;
};

}  // namespace askwell
