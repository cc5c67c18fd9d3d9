#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/reader/answer.hpp"
#include "askwell/support/limits.hpp"

namespace askwell {

/// An earlier question, and what it was told.
struct Turn {
  std::string question;
  std::string answer{};   ///< Empty if there was none.
  std::size_t start = 0;  ///< The byte of the passage that `answer` starts at.
  /// What an assistant was talking about: a source, and the key of a passage of it.
  std::string source{};
  std::uint64_t passage = 0;
  std::size_t depth = 0;  ///< How many turns just before this one were on its topic.

  bool operator==(const Turn&) const = default;
};

/// Refuses a turn whose question is blank, or whose text is not UTF-8.
void check_turn(const Turn& turn);

/// The turns so far. It belongs to no reader or model, so any of them can carry it on.
struct Conversation {
  std::vector<Turn> turns;

  void add(std::string_view question, const Answer& answer) {
    turns.push_back(answer.found
                        ? Turn{std::string(question), answer.best().text, answer.best().start}
                        : Turn{std::string(question)});
  }
  void reset() { turns.clear(); }

  /// As JSON, which every later release restores.
  [[nodiscard]] std::string save() const;
  static Conversation restore(std::string_view saved, const Limits& limits = {});

  bool operator==(const Conversation&) const = default;
};

}  // namespace askwell
