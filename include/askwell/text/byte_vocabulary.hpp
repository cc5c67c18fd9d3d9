#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/support/error.hpp"
#include "askwell/text/token.hpp"

namespace askwell {

/// Finds the tokens of a byte-level vocabulary by the bytes that they stand for.
class ByteVocabulary {
 public:
  static constexpr TokenId kNone = std::numeric_limits<TokenId>::max();

  /// A token's id is its index. Of equal tokens the first counts.
  explicit ByteVocabulary(const std::vector<std::string>& vocabulary)
      : slots_(std::bit_ceil(2 * vocabulary.size() + 2), kNone) {
    std::size_t written = 0;
    for (const std::string& token : vocabulary) written += token.size();
    if (written > kMaxBytes)
      fail(ErrorCode::unsupported, "the vocabulary is larger than {} bytes", kMaxBytes);
    bytes_.resize(written);
    starts_.resize(vocabulary.size() + 1);
    for (TokenId id = 0; id < vocabulary.size(); ++id) {
      // An added token is written as plain text, and may stand for no bytes.
      starts_[id + 1] =
          starts_[id] + static_cast<std::uint32_t>(decode(vocabulary[id], &bytes_[starts_[id]]));
    }
    for (TokenId id = 0; id < vocabulary.size(); ++id) {
      TokenId& slot = slots_[probe(bytes(id))];
      if (slot == kNone && length(id) != 0) slot = id;
    }
  }

  /// Writes the bytes that `written` stands for, which are no more than its own, and returns how
  /// many. Returns 0 if it is not in their alphabet.
  static std::size_t decode(std::string_view written, char* bytes) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < written.size(); ++at) {
      std::size_t code = static_cast<unsigned char>(written[at]);
      if (code >= 0x80) {
        if ((code & 0xE0) != 0xC0 || ++at == written.size()) return 0;
        code = (code & 0x1F) << 6 | (written[at] & 0x3F);
      }
      if (code >= kAlphabet.size() || kAlphabet[code] < 0) return 0;
      bytes[count++] = static_cast<char>(kAlphabet[code]);
    }
    return count;
  }

  /// The id, or kNone.
  [[nodiscard]] TokenId find(std::string_view wanted) const { return slots_[probe(wanted)]; }
  [[nodiscard]] std::uint32_t length(TokenId id) const { return starts_[id + 1] - starts_[id]; }

 private:
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

  /// The byte of each character, or -1. A visible byte of Latin-1 is written as itself, and the
  /// others as the characters from U+0100 on, which makes the space "Ġ".
  static constexpr auto kAlphabet = [] {
    std::array<std::int16_t, 0x144> alphabet{};
    alphabet.fill(-1);
    std::size_t next = 0x100;
    for (std::int16_t byte = 0; byte < 0x100; ++byte) {
      const bool visible = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      alphabet[visible ? byte : next++] = byte;
    }
    return alphabet;
  }();

  [[nodiscard]] std::string_view bytes(TokenId id) const {
    return {bytes_.data() + starts_[id], length(id)};
  }

  /// Tokens are short, so this reads four bytes at a time and lets the last read overlap.
  static std::uint32_t hash(std::string_view text) {
    std::uint64_t state = text.size();
    const auto mix = [&](std::uint32_t part) { state = (state ^ part) * 0x9E3779B97F4A7C15U; };
    const auto mix_four = [&](std::size_t at) {
      std::uint32_t part = 0;
      std::memcpy(&part, &text[at], sizeof part);
      mix(part);
    };
    if (text.size() < 4) {
      for (const char byte : text) mix(static_cast<unsigned char>(byte));
    } else {
      for (std::size_t at = 0; at + 4 < text.size(); at += 4) mix_four(at);
      mix_four(text.size() - 4);
    }
    return static_cast<std::uint32_t>(state >> 40);
  }

  /// The slot that holds the token, or the free one where it belongs.
  [[nodiscard]] std::size_t probe(std::string_view wanted) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = hash(wanted) & mask;
    while (slots_[slot] != kNone && bytes(slots_[slot]) != wanted) slot = (slot + 1) & mask;
    return slot;
  }

  std::string bytes_;
  std::vector<std::uint32_t> starts_;
  std::vector<TokenId> slots_;
};

}  // namespace askwell
