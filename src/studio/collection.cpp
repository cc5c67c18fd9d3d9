#include "studio/collection.hpp"

#include "askwell/text/sentence.hpp"
#include "studio/given_answer.hpp"
#include "studio/store/dialogues.hpp"
#include "studio/store/passages.hpp"

namespace askwell::studio {
namespace {

Record dialogue_view(Connection& sql, const StoredDialogue& dialogue, std::string_view person) {
  const bool expert = person == dialogue.expert;
  const StoredPassage passage = load_passage(sql, dialogue.passage);
  const bool answering = dialogue.pending && !dialogue.ending;
  Record view = {{"id", dialogue.id},
                 {"state", dialogue.ending ? "ended"
                           : answering     ? "answering"
                                           : "asking"},
                 {"role", kRoleNames[expert ? Role::expert : Role::asker]},
                 {"title", passage.title},
                 {"background", passage.background},
                 {"metadata", to_records(passage.metadata)},
                 {"turns", Record::array()},
                 {"question", answering ? Record(std::get<0>(*dialogue.pending)) : Record()},
                 {"max_turns", kMostTurns},
                 {"max_unanswered", kMostUnanswered},
                 {"seconds_left", dialogue.ending ? 0 : dialogue.seconds_left},
                 {"ending", or_null(dialogue.ending)},
                 {"counts", dialogue.counts},
                 {"rating", or_null(expert ? dialogue.expert_rating : dialogue.asker_rating)}};
  if (expert) view["text"] = passage.text;
  for (const AnsweredTurn& turn : dialogue.turns) {
    Record record = {{"question", turn.question}};
    record.update(to_record(turn.answer, passage.text));
    view["turns"].push_back(std::move(record));
  }
  return view;
}

/// With `any`, either seat will do.
StoredDialogue seat_in_dialogue(Connection& sql, const Request& request, Role role) {
  const std::size_t id = request.number("id");
  std::optional<StoredDialogue> dialogue = load_dialogue(sql, id);
  const std::string& person = request.person();
  if (!dialogue || (person != dialogue->asker && person != dialogue->expert))
    fail(ErrorCode::not_found, "you are not in a dialogue {}", id);
  if (role != Role::any && (role == Role::expert) != (person == dialogue->expert))
    refuse(Status::conflict, "only the {} can do that", kRoleNames[role]);
  return *std::move(dialogue);
}

void check_move(const StoredDialogue& dialogue, std::size_t turn, Role role) {
  if (dialogue.ending) refuse(Status::conflict, "the dialogue has ended");
  if (turn != dialogue.turns.size() || dialogue.pending.has_value() != (role == Role::expert))
    refuse(Status::conflict, "it is not the {}'s move at turn {}", kRoleNames[role], turn);
}

}  // namespace

template <class Move>
Record Collection::play(const Request& request, const Move& move) {
  const std::string& person = request.person();
  return database_.write([&](Connection& sql) -> Record {
    end_overdue_dialogues(sql);
    lobby_.visit(person);
    move(sql);
    if (const std::optional<Role> role = lobby_.visit(person))
      return {{"dialogue", {{"state", "waiting"}, {"role", kRoleNames[*role]}}}};
    const std::optional<StoredDialogue> dialogue = latest_dialogue(sql, person);
    return {{"dialogue", dialogue ? dialogue_view(sql, *dialogue, person) : Record()}};
  });
}

/// One of the least used, and if possible one that the asker has not read as an expert.
std::size_t Collection::choose_thread(Connection& sql, std::string_view asker) const {
  Rows row = sql.rows(
      "SELECT p.id FROM passages p LEFT JOIN dialogues d ON d.passage = p.id "
      "WHERE split = 'train' AND title <> '' GROUP BY p.id "
      "ORDER BY total(d.expert = ?) > 0, total(d.counts OR (d.id AND d.ending IS NULL)), random()",
      {asker});
  while (row.next()) {
    if (const auto id = row.take<std::size_t>(); guidance_.has_passage(id)) return id;
  }
  refuse(Status::conflict, "there is no passage with a title: add threads with --import");
}

Record Collection::join(const Request& request) {
  const Role role = request.choice("role", kRoleNames).value_or(Role::any);
  const std::string& person = request.person();
  return play(request, [&](Connection& sql) {
    const std::optional<StoredDialogue> latest = latest_dialogue(sql, person);
    if ((latest && !latest->ending) || lobby_.visit(person) == role) return;
    lobby_.leave(person);
    const std::optional<Lobby::Place> partner = lobby_.partner_for(role);
    const bool asks =
        !partner || role == Role::asker || (role == Role::any && partner->role == Role::expert);
    const std::string& asker = asks ? person : partner->person;
    // Also with no partner, so that nobody waits for a dialogue that cannot start.
    const std::size_t passage = choose_thread(sql, asker);
    if (!partner) return lobby_.enter(person, role);
    open_dialogue(sql, passage, asker, asks ? partner->person : person, seconds_);
    lobby_.leave(partner->person);
  });
}

Record Collection::current(const Request& request) {
  return play(request, [](Connection&) {});
}

Record Collection::leave(const Request& request) {
  return play(request, [&](Connection& sql) {
    lobby_.leave(request.person());
    if (const std::optional<StoredDialogue> latest = latest_dialogue(sql, request.person()))
      end_dialogue(sql, *latest, "left");
  });
}

Record Collection::ask(const Request& request) {
  const std::string question = request.text("question");
  check_question(question, limits_);
  // No model reads it now, so this is where an invisible one must be caught.
  if (pool_.knowledge()->reader->tokenizer().encode(question).empty())
    fail(ErrorCode::invalid_argument, "\"question\" is empty");
  const std::size_t turn = request.number("turn");
  return play(request, [&](Connection& sql) {
    const StoredDialogue dialogue = seat_in_dialogue(sql, request, Role::asker);
    if (question ==
        sql.value<std::string>("SELECT text FROM questions WHERE dialogue = ? AND turn = ?",
                               {dialogue.id, turn}))
      return;
    check_move(dialogue, turn, Role::asker);
    add_dialogue_question(sql, dialogue, question);
  });
}

Record Collection::answer(const Request& request) {
  const std::size_t turn = request.number("turn");
  const std::string wording(trim(request.optional_text("wording").value_or("")));
  check_size("\"wording\"", wording.size(), limits_.max_question_bytes, "max_question_bytes");
  return play(request, [&](Connection& sql) {
    const StoredDialogue dialogue = seat_in_dialogue(sql, request, Role::expert);
    const std::string passage = load_passage(sql, dialogue.passage).text;
    StoredAnswer given = read_given_answer(request, passage);
    if (given.found() && wording != trim(given.quote(passage))) given.wording = wording;
    if (turn < dialogue.turns.size() && dialogue.turns[turn].answer == given) return;
    check_move(dialogue, turn, Role::expert);
    add_dialogue_answer(sql, dialogue, given);
  });
}

Record Collection::rate(const Request& request) {
  const std::size_t rating = request.number("rating");
  check_range("\"rating\"", static_cast<double>(rating), 1, 5);
  return play(request, [&](Connection& sql) {
    const StoredDialogue dialogue = seat_in_dialogue(sql, request, Role::any);
    if (!dialogue.ending) refuse(Status::conflict, "the dialogue has not ended");
    sql.run(
        "UPDATE dialogues SET asker_rating = iif(asker = ?1, ?2, asker_rating), "
        "expert_rating = iif(expert = ?1, ?2, expert_rating) WHERE id = ?3",
        {request.person(), rating, dialogue.id});
  });
}

}  // namespace askwell::studio
