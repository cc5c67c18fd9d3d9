#include "studio/store/dialogues.hpp"

#include <chrono>

#include "askwell/text/question_type.hpp"
#include "studio/store/passages.hpp"

namespace askwell::studio {
namespace {

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::size_t unanswered_turns(const StoredDialogue& dialogue) {
  return static_cast<std::size_t>(std::ranges::count_if(
      dialogue.turns, [](const AnsweredTurn& turn) { return !turn.answer.found(); }));
}

}  // namespace

std::optional<StoredDialogue> load_dialogue(Connection& sql, std::size_t id) {
  Rows row = sql.rows(
      "SELECT passage, asker, expert, deadline, ending, counts, asker_rating, "
      "expert_rating FROM dialogues WHERE id = ?",
      {id});
  if (!row.next()) return std::nullopt;
  StoredDialogue dialogue{id,
                          row.take<std::size_t>(),
                          row.take<std::string>(),
                          row.take<std::string>(),
                          std::max(row.take<double>() - seconds_since_1970(), 0.0),
                          row.take<std::optional<std::string>>(),
                          row.take<bool>(),
                          row.take<std::optional<std::size_t>>(),
                          row.take<std::optional<std::size_t>>(),
                          answered_turns(sql, id)};
  dialogue.pending = sql.first<std::string, std::size_t>(
      "SELECT text, id FROM questions WHERE dialogue = ? AND turn = ?",
      {id, dialogue.turns.size()});
  return dialogue;
}

std::optional<StoredDialogue> latest_dialogue(Connection& sql, std::string_view person) {
  return load_dialogue(sql,
                       sql.value<std::size_t>(
                           "SELECT max(id) FROM (SELECT max(id) id FROM dialogues WHERE asker = ?1 "
                           "UNION SELECT max(id) FROM dialogues WHERE expert = ?1)",
                           {person}));
}

void open_dialogue(Connection& sql, std::size_t passage, std::string_view asker,
                   std::string_view expert, double seconds) {
  sql.run("INSERT INTO dialogues (passage, asker, expert, deadline) VALUES (?, ?, ?, ?)",
          {passage, asker, expert, seconds_since_1970() + seconds});
  add_dialogue_question(sql, load_dialogue(sql, sql.last_id()).value(),
                        load_passage(sql, passage).title);
}

void add_dialogue_question(Connection& sql, const StoredDialogue& dialogue,
                           std::string_view question) {
  sql.run(
      "INSERT INTO questions (passage, text, type, asker, dialogue, turn) "
      "VALUES (?, ?, ?, ?, ?, ?)",
      {dialogue.passage, question, kQuestionTypeNames[question_type(question)], dialogue.asker,
       dialogue.id, dialogue.turns.size()});
}

void add_dialogue_answer(Connection& sql, StoredDialogue dialogue, const StoredAnswer& answer) {
  const auto& [question, id] = dialogue.pending.value();
  add_user_answer(sql, id, dialogue.expert, AnswerKind::expert, answer);
  dialogue.turns.push_back({question, answer});
  if (unanswered_turns(dialogue) >= kMostUnanswered) {
    end_dialogue(sql, dialogue, "unanswered");
  } else if (dialogue.turns.size() >= kMostTurns) {
    end_dialogue(sql, dialogue, "turns");
  }
}

void end_dialogue(Connection& sql, const StoredDialogue& dialogue, std::string_view ending) {
  const std::size_t turns = dialogue.turns.size();
  sql.run("UPDATE dialogues SET ending = ?, counts = ? WHERE id = ? AND ending IS NULL",
          {ending, turns >= 2 && unanswered_turns(dialogue) < turns, dialogue.id});
}

void end_overdue_dialogues(Connection& sql) {
  const auto overdue = [&] {
    return load_dialogue(sql, sql.value<std::size_t>(
                                  "SELECT id FROM dialogues WHERE ending IS NULL AND deadline <= ?",
                                  {seconds_since_1970()}));
  };
  while (const std::optional<StoredDialogue> dialogue = overdue())
    end_dialogue(sql, *dialogue, "time");
}

}  // namespace askwell::studio
