#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <functional>
#include <queue>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/text/byte_vocabulary.hpp"
#include "askwell/text/lines.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell {

/// Byte-pair encoding: a word starts as its bytes, and the neighbours whose merge ranks first are
/// joined, leftmost first, until none has a merge.
class Bpe {
 public:
  /// `merges` has one "left right" a line, by rank. Of equal merges the last counts. No word is
  /// spelled with a token that is marked in `reserved`.
  Bpe(const std::vector<std::string>& vocabulary, std::string_view merges,
      const std::vector<bool>& reserved)
      : tokens_(vocabulary), whole_(vocabulary.size()) {
    const auto count = static_cast<std::size_t>(std::count(merges.begin(), merges.end(), '\n')) + 1;
    if (vocabulary.size() > kMaxTokens || count >= kNoRank) {
      fail(ErrorCode::unsupported, "more than {} tokens or {} merges are not supported", kMaxTokens,
           kNoRank - 2);
    }
    find_bytes(reserved);
    merged_.reserve(count);
    std::vector<std::uint64_t> keys;
    keys.reserve(count);
    std::string bytes;
    for_each_line(merges, [&](std::string_view merge, std::size_t number) {
      if (merge.empty()) return;
      const Merge found = with_place([&] { return fmt::format("merge {}", number); },
                                     [&] { return parse(merge, bytes); });
      if (reserved[found.joined]) return;
      keys.push_back(found.key);
      merged_.push_back(found.joined);
    });
    // In a loop of their own, the cache misses overlap.
    pairs_.assign(std::bit_ceil(2 * count), kFree);
    shift_ = 64 - std::countr_zero(pairs_.size());
    for (Rank i = 0; i < keys.size(); ++i) pairs_[probe(keys[i])] = keys[i] << kRankBits | i;
  }

  /// Calls `emit(id, bytes)` for each piece of `word`, which is UTF-8 and not empty.
  template <class Emit>
  void split(std::string_view word, const Emit& emit) const {
    if (word.size() > kShortWord) return merge_by_heap(word, emit);
    const TokenId whole = tokens_.find(word);
    if (whole != kNone && whole_[whole].load(std::memory_order_relaxed))
      return emit(whole, static_cast<std::uint32_t>(word.size()));
    merge_by_scan(word, [&](TokenId id, std::uint32_t bytes) {
      if (id == whole) whole_[id].store(true, std::memory_order_relaxed);
      emit(id, bytes);
    });
  }

 private:
  using Rank = std::uint32_t;
  /// A slot holds two ids and a rank in 64 bits.
  static constexpr int kIdBits = 21;
  static constexpr int kRankBits = 22;
  static constexpr std::size_t kMaxTokens = std::size_t{1} << kIdBits;
  static constexpr Rank kNoRank = (Rank{1} << kRankBits) - 1;
  static constexpr std::uint64_t kFree = ~std::uint64_t{0};
  static constexpr TokenId kNone = ByteVocabulary::kNone;
  /// Up to this length, looking through every pair is faster than a heap.
  static constexpr std::size_t kShortWord = 64;

  struct Merge {
    std::uint64_t key;
    TokenId joined;
  };

  void find_bytes(const std::vector<bool>& reserved) {
    for (std::size_t byte = 0; byte < 0xF5; ++byte) {
      if (byte == 0xC0 || byte == 0xC1) continue;  // UTF-8 has neither these nor those from 0xF5.
      const TokenId id = tokens_.find(std::string(1, static_cast<char>(byte)));
      if (id == kNone || reserved[id])
        fail(ErrorCode::bad_file, "the vocabulary has no token for the byte 0x{:02X}", byte);
      byte_tokens_[byte] = id;
    }
  }

  /// `bytes` is scratch memory.
  [[nodiscard]] Merge parse(std::string_view merge, std::string& bytes) const {
    const std::size_t space = merge.find(' ');
    if (bytes.size() < merge.size()) bytes.resize(merge.size());
    const std::size_t cut = space == std::string_view::npos
                                ? 0
                                : ByteVocabulary::decode(merge.substr(0, space), &bytes[0]);
    const std::size_t rest = ByteVocabulary::decode(merge.substr(space + 1), &bytes[cut]);
    if (cut == 0 || rest == 0)
      fail(ErrorCode::bad_file, "'{}' is not two tokens with a space between", merge);
    const std::string_view both(bytes.data(), cut + rest);
    const TokenId left = tokens_.find(both.substr(0, cut));
    const TokenId right = tokens_.find(both.substr(cut));
    const TokenId joined = tokens_.find(both);
    if (left == kNone || right == kNone || joined == kNone)
      fail(ErrorCode::bad_file, "the vocabulary lacks a part or the result of '{}'", merge);
    return {key(left, right), joined};
  }

  static std::uint64_t key(TokenId left, TokenId right) {
    return std::uint64_t{left} << kIdBits | right;
  }

  /// The slot that holds the pair, or the free one where it belongs.
  [[nodiscard]] std::size_t probe(std::uint64_t wanted) const {
    std::size_t slot = wanted * 0x9E3779B97F4A7C15U >> shift_;
    while (pairs_[slot] >> kRankBits != wanted && pairs_[slot] != kFree)
      slot = (slot + 1) & (pairs_.size() - 1);
    return slot;
  }

  /// kNoRank if they have no merge.
  [[nodiscard]] Rank rank(TokenId left, TokenId right) const {
    return pairs_[probe(key(left, right))] & kNoRank;
  }

  [[nodiscard]] TokenId byte_token(char byte) const {
    return byte_tokens_[static_cast<unsigned char>(byte)];
  }

  template <class Emit>
  void merge_by_scan(std::string_view word, const Emit& emit) const {
    // Indexed by the byte at which a piece starts. A rank is that of a piece and the next one.
    std::array<TokenId, kShortWord> ids;
    std::array<Rank, kShortWord> ranks;
    std::array<std::uint8_t, kShortWord> next;
    const std::size_t size = word.size();
    const auto rank_at = [&](std::size_t at) {
      return next[at] < size ? rank(ids[at], ids[next[at]]) : kNoRank;
    };
    for (std::size_t at = 0; at < size; ++at) {
      ids[at] = byte_token(word[at]);
      next[at] = static_cast<std::uint8_t>(at + 1);
    }
    for (std::size_t at = 0; at < size; ++at) ranks[at] = rank_at(at);
    while (true) {
      // With the place in its low bits, the least rank is found without a branch.
      Rank least = kNoRank * kShortWord;
      for (Rank at = 0; at < size; ++at) least = std::min<Rank>(least, ranks[at] * kShortWord + at);
      if (least == kNoRank * kShortWord) break;
      const std::size_t at = least % kShortWord;
      ids[at] = merged_[least / kShortWord];
      ranks[next[at]] = kNoRank;
      ids[next[at]] = kNone;
      next[at] = next[next[at]];
      ranks[at] = rank_at(at);
      if (at == 0) continue;
      std::size_t before = at - 1;
      while (ids[before] == kNone) --before;
      ranks[before] = rank_at(before);
    }
    for (std::size_t at = 0; at < size; at = next[at])
      emit(ids[at], static_cast<std::uint32_t>(next[at] - at));
  }

  template <class Emit>
  void merge_by_heap(std::string_view word, const Emit& emit) const {
    struct Piece {
      TokenId id;  ///< kNone once it has joined the piece before.
      std::uint32_t before;
    };
    std::vector<Piece> pieces(word.size());
    for (std::uint32_t at = 0; at < word.size(); ++at) pieces[at] = {byte_token(word[at]), at - 1};
    const auto after = [&](std::uint32_t at) { return at + tokens_.length(pieces[at].id); };
    const auto rank_at = [&](std::uint32_t at) {
      return after(at) < word.size() ? rank(pieces[at].id, pieces[after(at)].id) : kNoRank;
    };
    std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue;
    const auto offer = [&](std::uint32_t at) {
      if (const Rank found = rank_at(at); found != kNoRank)
        queue.push(std::uint64_t{found} << 32 | at);
    };
    for (std::uint32_t at = 0; at < word.size(); ++at) offer(at);
    while (!queue.empty()) {
      const auto offered = static_cast<Rank>(queue.top() >> 32);
      const auto at = static_cast<std::uint32_t>(queue.top());
      queue.pop();
      if (pieces[at].id == kNone || rank_at(at) != offered) continue;  // A part has since merged.
      pieces[after(at)].id = kNone;
      pieces[at].id = merged_[offered];
      if (after(at) < word.size()) pieces[after(at)].before = at;
      if (at > 0) offer(pieces[at].before);
      offer(at);
    }
    for (std::uint32_t at = 0; at < word.size(); at = after(at))
      emit(pieces[at].id, after(at) - at);
  }

  ByteVocabulary tokens_;
  std::array<TokenId, 256> byte_tokens_{};
  int shift_ = 0;
  std::vector<std::uint64_t> pairs_;
  std::vector<TokenId> merged_;  ///< By rank.
  /// Tokens that their own bytes are known to merge into. That is not true of every token, and
  /// checking them all would slow loading, so each is noted when it is first seen.
  mutable std::vector<std::atomic<bool>> whole_;
};

}  // namespace askwell
