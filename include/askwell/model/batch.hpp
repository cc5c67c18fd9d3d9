#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "askwell/text/tokenizer.hpp"

namespace askwell {

/// The number of a learnt vector that is added to a token's embedding. 0 adds nothing.
using Mark = std::uint8_t;
using Marks = std::array<Mark, 2>;
inline constexpr std::size_t kMarks = 32;

/// Token sequences laid end to end, without padding. A row is one token.
class Batch {
 public:
  struct Row {
    TokenId id;
    std::uint32_t position;
    std::uint32_t segment;
    Marks marks;
  };

  void add(TokenId id, std::uint32_t segment = 0, Marks marks = {}) {
    rows_.push_back(
        {id, static_cast<std::uint32_t>(rows_.size() - starts_.back()), segment, marks});
  }
  void add(std::span<const Token> tokens, std::uint32_t segment = 0) {
    for (const Token& token : tokens) add(token.id, segment);
  }
  void end_sequence() { starts_.push_back(rows_.size()); }

  void clear() {
    rows_.clear();
    starts_.resize(1);
  }

  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  [[nodiscard]] std::size_t sequences() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t first_row(std::size_t sequence) const { return starts_[sequence]; }
  [[nodiscard]] std::size_t length(std::size_t sequence) const {
    return starts_[sequence + 1] - starts_[sequence];
  }

 private:
  std::vector<Row> rows_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace askwell
