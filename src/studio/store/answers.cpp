#include "studio/store/answers.hpp"

#include "studio/store/passages.hpp"

namespace askwell::studio {
namespace {

constexpr Names<AnswerKind, 3> kAnswerKindNames{"kind of answer",
                                                {"correction", "expert", "verification"}};

template <class Act>
Parameter act_parameter(const std::optional<Act>& act, const Names<Act, kActClasses>& names) {
  return act ? Parameter(names[*act]) : Parameter(std::nullopt);
}

template <class Act>
std::optional<Act> take_act(Rows& row, const Names<Act, kActClasses>& names) {
  const auto name = row.take<std::optional<std::string>>();
  return name ? std::optional(names.parse(*name)) : std::nullopt;
}

void add_reference(LabelledQuestion& question, std::string_view passage, TextRange place) {
  question.references.emplace_back(passage.substr(place.start, place.end - place.start));
  question.places.push_back(place);
}

void add_second_answers(Connection& sql, std::size_t id, std::string_view passage,
                        LabelledQuestion& question) {
  Rows row = sql.rows(
      "SELECT span_start, span_end FROM user_answers WHERE question = ? "
      "AND kind = 'verification' AND span_end > 0 ORDER BY id",
      {id});
  while (row.next())
    add_reference(question, passage, {row.take<std::size_t>(), row.take<std::size_t>()});
}

}  // namespace

Record to_record(const StoredAnswer& answer, std::string_view passage) {
  Record record = {{"answer", nullptr},
                   {"start", nullptr},
                   {"end", nullptr},
                   {"affirmation", name_of(answer.affirmation, kAffirmationNames)},
                   {"continuation", name_of(answer.continuation, kContinuationNames)}};
  if (!answer.found()) return record;
  record.update({{"answer", answer.wording.empty() ? answer.quote(passage) : answer.wording},
                 {"start", answer.span.start},
                 {"end", answer.span.end}});
  return record;
}

StoredAnswer take_answer(Rows& row) {
  return {{row.take<std::size_t>(), row.take<std::size_t>()},
          take_act(row, kAffirmationNames),
          take_act(row, kContinuationNames),
          row.take<std::string>()};
}

void add_user_answer(Connection& sql, std::size_t question, std::string_view contributor,
                     AnswerKind kind, const StoredAnswer& answer, std::optional<double> agreement) {
  sql.run(
      "INSERT INTO user_answers (question, contributor, kind, span_start, span_end, "
      "affirmation, continuation, wording, agreement) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {question, contributor, kAnswerKindNames[kind], answer.span.start, answer.span.end,
       act_parameter(answer.affirmation, kAffirmationNames),
       act_parameter(answer.continuation, kContinuationNames), answer.wording, agreement});
}

void add_model_answer(Connection& sql, std::size_t question, const Answer& answer,
                      std::size_t model_version) {
  const Span& best = answer.best();
  sql.run(
      "INSERT INTO model_answers VALUES (?, ?, ?, ?, ?, ?, ?)",
      {question, answer.found ? best.start : 0, answer.found ? best.end : 0,
       act_parameter(answer.affirmation, kAffirmationNames),
       act_parameter(answer.continuation, kContinuationNames), double{best.score}, model_version});
}

std::optional<StoredAnswer> first_answer(Connection& sql, std::size_t question) {
  Rows row = sql.rows(
      "SELECT span_start, span_end, affirmation, continuation, wording "
      "FROM user_answers WHERE question = ? AND kind <> 'verification'",
      {question});
  return row.next() ? std::optional(take_answer(row)) : std::nullopt;
}

std::vector<AnsweredTurn> answered_turns(Connection& sql, std::size_t dialogue) {
  Rows row = sql.rows(
      "SELECT text, span_start, span_end, affirmation, continuation, wording FROM questions q "
      "JOIN user_answers ON question = q.id AND kind = 'expert' WHERE dialogue = ? ORDER BY turn",
      {dialogue});
  std::vector<AnsweredTurn> turns;
  while (row.next()) turns.push_back({row.take<std::string>(), take_answer(row)});
  return turns;
}

std::size_t count_collected(Connection& sql) {
  return sql.value<std::size_t>("SELECT count(*) FROM collected");
}

ReadingSet collected_answers(Connection& sql) {
  ReadingSet data{.passages = {}, .questions = {}, .name = "the studio's answers"};
  std::size_t last_passage = 0;
  Rows row = sql.rows(
      "SELECT passage, id, text, turn, type, span_start, span_end, affirmation, continuation, "
      "wording FROM collected ORDER BY passage, dialogue, id");
  while (row.next()) {
    if (const auto id = row.take<std::size_t>(); id != std::exchange(last_passage, id)) {
      StoredPassage passage = load_passage(sql, id);
      data.passages.push_back(std::move(passage.text));
      data.utterances.push_back(std::move(passage.utterances));
      data.titles.push_back(std::move(passage.title));
      data.backgrounds.push_back(std::move(passage.background));
    }
    const auto id = row.take<std::size_t>();
    LabelledQuestion question{.id = fmt::format("q{}", id),
                              .text = row.take<std::string>(),
                              .passage = data.passages.size() - 1,
                              .references = {},
                              .turn = row.take<std::size_t>(),
                              .type = row.take<std::string>()};
    StoredAnswer answer = take_answer(row);
    question.given = answer.span;
    question.affirmation = answer.affirmation;
    question.continuation = answer.continuation;
    question.wording = std::move(answer.wording);
    if (question.given != TextRange()) {
      add_reference(question, data.passages.back(), question.given);
      add_second_answers(sql, id, data.passages.back(), question);
    }
    if (question.turn != 0) data.format = ReadingFormat::quac;
    data.questions.push_back(std::move(question));
  }
  return data;
}

}  // namespace askwell::studio
