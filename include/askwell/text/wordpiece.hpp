#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/support/error.hpp"
#include "askwell/text/token.hpp"

namespace askwell {

/// Splits a word into the longest pieces of a vocabulary, from the left, reading each byte once:
/// a trie with failure links (Song et al., "Fast WordPiece Tokenization", 2021).
class WordPiece {
 public:
  static constexpr std::string_view kContinuation = "##";

  /// A token's id is its index. Of equal tokens the last counts, and empty ones are unused ids.
  /// No word is spelled with a token that is marked in `reserved`.
  WordPiece(const std::vector<std::string>& vocabulary, const std::vector<bool>& reserved) {
    std::size_t bytes = 0;
    for (const std::string& token : vocabulary) bytes += token.size();
    if (bytes > kMaxBytes) {
      fail(ErrorCode::unsupported, "the vocabulary is larger than {} bytes", kMaxBytes);
    }
    const std::size_t slots = std::bit_ceil(bytes + bytes / 4 + 16);
    shift_ = 32 - std::countr_zero(slots);
    edges_.assign(slots, kNone);
    edges_[kWordStart] = edges_[kInsideWord] = kNone - 1;
    links_.resize(slots);

    std::vector<std::vector<Node>> by_depth;
    for (TokenId id = 0; id < vocabulary.size(); ++id) {
      if (!reserved[id]) insert(vocabulary[id], id, by_depth);
    }
    for (const std::vector<Node>& level : by_depth) {
      for (const Node node : level) link(node);
    }
  }

  /// Calls `emit(id, bytes)` for each piece of `word`, whose bytes pass through `fold` first.
  /// Returns false, perhaps after some calls, if the vocabulary cannot spell it.
  template <class Fold, class Emit>
  bool split(std::string_view word, const Fold& fold, const Emit& emit) const {
    Node node = kWordStart;
    const auto follow_link = [&] {
      const Link& link = links_[node];
      for (std::uint32_t i = link.first; i < link.last; ++i) emit(pieces_[i].id, pieces_[i].bytes);
      node = link.next;
      return node != kNone;
    };
    for (const char raw : word) {
      const char byte = fold(raw);
      Node next = child(node, byte);
      for (; next == kNone; next = child(node, byte)) {
        if (!follow_link()) return false;
      }
      node = next;
    }
    while (node != kInsideWord) {
      if (!follow_link()) return false;
    }
    return true;
  }

 private:
  /// A node is the slot that holds the edge into it, so a step costs one probe.
  using Node = std::uint32_t;
  static constexpr Node kWordStart = 0;
  static constexpr Node kInsideWord = 1;
  static constexpr Node kNone = std::numeric_limits<Node>::max();
  static constexpr std::size_t kMaxBytes = 6'000'000;  // Nodes must fit in 23 bits.
  static constexpr std::size_t kMaxPieces = 4 * kMaxBytes;

  struct Piece {
    TokenId id;
    std::uint32_t bytes;
  };
  /// When no edge matches: the pieces to emit, and the node that spells what is left over.
  struct Link {
    Node next = kNone;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  static std::uint32_t edge(Node parent, char byte) {
    return parent << 8 | static_cast<unsigned char>(byte);
  }

  /// The slot that holds the edge, or the free one where it belongs.
  [[nodiscard]] Node probe(std::uint32_t wanted) const {
    Node slot = wanted * 0x9E3779B1U >> shift_;
    while (edges_[slot] != wanted && edges_[slot] != kNone) slot = (slot + 1) & (kNone >> shift_);
    return slot;
  }

  [[nodiscard]] Node child(Node parent, char byte) const {
    const Node slot = probe(edge(parent, byte));
    return edges_[slot] == kNone ? kNone : slot;
  }

  void insert(std::string_view token, TokenId id, std::vector<std::vector<Node>>& by_depth) {
    Node node = kWordStart;
    if (token.starts_with(kContinuation)) {
      token.remove_prefix(kContinuation.size());
      node = kInsideWord;
    }
    if (token.empty()) return;
    if (by_depth.size() < token.size()) by_depth.resize(token.size());
    for (std::size_t depth = 0; depth < token.size(); ++depth) {
      const std::uint32_t wanted = edge(node, token[depth]);
      node = probe(wanted);
      if (edges_[node] == kNone) by_depth[depth].push_back(node);
      edges_[node] = wanted;
    }
    pieces_.push_back({id, static_cast<std::uint32_t>(token.size())});
    links_[node] = {kInsideWord, piece_count() - 1, piece_count()};
  }

  /// Needs the links of every shallower node.
  void link(Node node) {
    if (links_[node].next != kNone) return;
    const auto byte = static_cast<char>(edges_[node] & 0xFF);
    const std::uint32_t first = piece_count();
    for (Link step = links_[edges_[node] >> 8]; step.next != kNone; step = links_[step.next]) {
      for (std::uint32_t i = step.first; i < step.last; ++i) pieces_.push_back(pieces_[i]);
      if (pieces_.size() > kMaxPieces)
        fail(ErrorCode::unsupported, "the vocabulary's tokens are too long");
      if (const Node next = child(step.next, byte); next != kNone) {
        links_[node] = {next, first, piece_count()};
        return;
      }
    }
    pieces_.resize(first);
  }

  [[nodiscard]] std::uint32_t piece_count() const {
    return static_cast<std::uint32_t>(pieces_.size());
  }

  int shift_ = 0;
  std::vector<std::uint32_t> edges_;
  std::vector<Link> links_;
  std::vector<Piece> pieces_;
};

}  // namespace askwell
