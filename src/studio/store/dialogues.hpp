#pragma once

#include "studio/store/answers.hpp"

/// The rules of a dialogue between two people, and its rows.
namespace askwell::studio {

inline constexpr std::size_t kMostTurns = 8;
inline constexpr std::size_t kMostUnanswered = 3;

struct StoredDialogue {
  std::size_t id;
  std::size_t passage;
  std::string asker;
  std::string expert;
  double seconds_left;
  std::optional<std::string> ending;
  bool counts;
  std::optional<std::size_t> asker_rating;
  std::optional<std::size_t> expert_rating;
  std::vector<AnsweredTurn> turns{};
  /// The question that waits for the expert, and its id.
  std::optional<std::tuple<std::string, std::size_t>> pending{};
};

std::optional<StoredDialogue> load_dialogue(Connection& sql, std::size_t id);
std::optional<StoredDialogue> latest_dialogue(Connection& sql, std::string_view person);

/// Its first question is the passage's title.
void open_dialogue(Connection& sql, std::size_t passage, std::string_view asker,
                   std::string_view expert, double seconds);
void add_dialogue_question(Connection& sql, const StoredDialogue& dialogue,
                           std::string_view question);
/// Answers the pending question, and ends the dialogue if that was its last turn.
void add_dialogue_answer(Connection& sql, StoredDialogue dialogue, const StoredAnswer& answer);
void end_dialogue(Connection& sql, const StoredDialogue& dialogue, std::string_view ending);
/// A dialogue whose time is up ends when someone next looks.
void end_overdue_dialogues(Connection& sql);

}  // namespace askwell::studio
