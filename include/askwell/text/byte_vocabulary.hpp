#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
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
    starts_.reserve(vocabulary.size() + 1);
    for (TokenId id = 0; id < vocabulary.size(); ++id) {
      // An added token is written as plain text, and may stand for no bytes.
      if (!append_bytes(vocabulary[id], bytes_)) bytes_.resize(starts_.back());
      if (bytes_.size() > kMaxBytes)
        fail(ErrorCode::unsupported, "the vocabulary is larger than {} bytes", kMaxBytes);
      starts_.push_back(static_cast<std::uint32_t>(bytes_.size()));
      if (length(id) == 0) continue;
      TokenId& slot = slots_[probe(bytes(id))];
      if (slot == kNone) slot = id;
    }
  }

  /// Appends the bytes that `written` stands for. Returns false if it is not in their alphabet.
  static bool append_bytes(std::string_view written, std::string& bytes) {
    for (std::size_t at = 0; at < written.size(); ++at) {
      std::size_t code = static_cast<unsigned char>(written[at]);
      if (code >= 0x80) {
        if ((code & 0xE0) != 0xC0 || ++at == written.size()) return false;
        code = (code & 0x1F) << 6 | (written[at] & 0x3F);
      }
      if (code >= kAlphabet.size() || kAlphabet[code] < 0) return false;
      bytes.push_back(static_cast<char>(kAlphabet[code]));
    }
    return true;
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

  /// The slot that holds the token, or the free one where it belongs.
  [[nodiscard]] std::size_t probe(std::string_view wanted) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(wanted)&mask;
    while (slots_[slot] != kNone && bytes(slots_[slot]) != wanted) slot = (slot + 1) & mask;
    return slot;
  }

  std::string bytes_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<TokenId> slots_;
};

}  // namespace askwell
