#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "askwell/model/batch.hpp"

/// The marks that tell a model how each token stands to the conversation so far. Trained models
/// hold a vector for each number, so the numbers must never change. A first turn has no marks.
namespace askwell::marks {

inline constexpr std::size_t kDistances = 7;

/// On a passage token that was quoted `age` turns before the last one.
constexpr Mark answer(std::size_t age) {
  return static_cast<Mark>(1 + std::min<std::size_t>(age, 2));
}

/// On the tokens of a question that was asked `age` turns before the last one.
constexpr Mark question(std::size_t age, bool answered) {
  return static_cast<Mark>((age == 0 ? 4 : 6) + (answered ? 0 : 1));
}

/// On the start token and the new question.
constexpr Mark turn(std::size_t earlier_turns) {
  return static_cast<Mark>(earlier_turns == 0 ? 0 : 7 + std::min<std::size_t>(earlier_turns, 5));
}

/// On every passage token: its side of the latest answer's end, and how far, in doubling steps.
constexpr Mark distance(std::size_t token, std::size_t answer_end) {
  const bool after = token >= answer_end;
  const std::size_t gap = after ? token - answer_end : answer_end - 1 - token;
  return static_cast<Mark>(13 + (after ? 0 : kDistances) +
                           std::min<std::size_t>(std::bit_width(gap / 8), kDistances - 1));
}

static_assert(distance(0, 100'000) < kMarks);

}  // namespace askwell::marks
