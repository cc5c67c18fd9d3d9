#include "studio/verification.hpp"

#include "askwell/eval/data_statistics.hpp"
#include "studio/given_answer.hpp"
#include "studio/store/dialogues.hpp"
#include "studio/store/passages.hpp"

namespace askwell::studio {

Record verification_task(Database& database, const Request& request) {
  database.write(end_overdue_dialogues);
  return database.read([&](Connection& sql) -> Record {
    // A later turn's history shows the answers before it, so it waits until those are verified.
    Rows row = sql.rows(
        "SELECT id, text, passage, dialogue, turn FROM collected c "
        "WHERE id > ?2 AND ?1 NOT IN (asker, contributor) AND NOT EXISTS (SELECT 1 FROM questions "
        "q "
        "  WHERE q.dialogue = c.dialogue AND q.id <= ?2 AND NOT EXISTS (SELECT 1 FROM user_answers "
        "    WHERE question = q.id AND kind = 'verification')) "
        "AND NOT EXISTS (SELECT 1 FROM user_answers WHERE question = c.id "
        "  AND kind = 'verification') "
        "AND (SELECT split FROM passages WHERE id = c.passage) = 'train' ORDER BY id LIMIT 1",
        {request.person(), request.optional_number("after").value_or(0)});
    if (!row.next()) return {{"task", nullptr}};
    Record task = {{"question_id", row.take<std::size_t>()}, {"question", row.take<std::string>()}};
    const StoredPassage passage = load_passage(sql, row.take<std::size_t>());
    task.update({{"text", passage.text},
                 {"title", passage.title},
                 {"metadata", to_records(passage.metadata)},
                 {"history", Record::array()}});
    const std::vector<AnsweredTurn> turns = answered_turns(sql, row.take<std::size_t>());
    for (const AnsweredTurn& turn : std::span(turns).first(row.take<std::size_t>())) {
      task["history"].push_back({{"question", turn.question},
                                 {"answer", to_record(turn.answer, passage.text)["answer"]}});
    }
    return {{"task", std::move(task)}};
  });
}

Record verify_answer(Database& database, const Request& request) {
  const std::size_t id = request.number("question_id");
  const std::string& person = request.person();
  return database.write([&](Connection& sql) -> Record {
    const auto found = sql.first<std::size_t, bool>(
        "SELECT passage, ? IN (asker, contributor) FROM collected WHERE id = ?", {person, id});
    if (!found) fail(ErrorCode::not_found, "no question {} has been collected", id);
    if (std::get<bool>(*found)) refuse(Status::conflict, "someone else must verify your question");
    const std::string passage = load_open_passage(sql, std::get<std::size_t>(*found)).text;
    const StoredAnswer first = first_answer(sql, id).value();
    const StoredAnswer second = read_given_answer(request, passage);
    const double f1 = answer_agreement(first.quote(passage), second.quote(passage));
    Rows earlier = sql.rows(
        "SELECT span_start, span_end, affirmation, continuation, wording "
        "FROM user_answers WHERE question = ? AND contributor = ?",
        {id, person});
    if (!earlier.next()) {
      add_user_answer(sql, id, person, AnswerKind::verification, second, f1);
    } else if (take_answer(earlier) != second) {
      refuse(Status::conflict, "you have already given another answer");
    }
    const bool both_chose = first.affirmation && second.affirmation;
    return {
        {"f1", 100 * f1},
        {"same_yes_no", both_chose ? Record(first.affirmation == second.affirmation) : Record()},
        {"first", to_record(first, passage)}};
  });
}

Record agreement(Connection& sql) {
  Rows row = sql.rows(
      "SELECT count(*), 100 * avg(b.agreement), count(a.affirmation = b.affirmation), "
      "100 * avg(a.affirmation = b.affirmation) FROM user_answers b JOIN user_answers a "
      "ON a.question = b.question AND a.kind <> 'verification' WHERE b.kind = 'verification'");
  row.next();
  return {{"pairs", row.take<std::size_t>()},
          {"f1", or_null(row.take<std::optional<double>>())},
          {"yes_no_pairs", row.take<std::size_t>()},
          {"yes_no", or_null(row.take<std::optional<double>>())}};
}

}  // namespace askwell::studio
