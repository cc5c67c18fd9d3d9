#include "studio/challenge.hpp"

#include <random>

#include "askwell/eval/data_statistics.hpp"
#include "studio/given_answer.hpp"
#include "studio/store/passages.hpp"

namespace askwell::studio {
namespace {

struct ChallengeCounts {
  std::size_t responses = 0;
  std::size_t corrections = 0;

  void add(ChallengeCounts more) {
    responses += more.responses;
    corrections += more.corrections;
  }
  [[nodiscard]] Record record() const {
    return {{"responses", responses}, {"corrections", corrections}};
  }
};

/// Calls `visit(passage, type, counts)`, in the order of the passages.
template <class Visit>
void for_each_challenge_count(Connection& sql, const Visit& visit) {
  Rows row = sql.rows(
      "SELECT passage, type, count(*), count(a.question) FROM questions q "
      "LEFT JOIN user_answers a ON a.question = q.id AND a.kind <> 'verification' "
      "WHERE q.dialogue IS NULL GROUP BY passage, type ORDER BY passage");
  while (row.next()) {
    const auto passage = row.take<std::size_t>();
    const QuestionType type = kQuestionTypeNames.parse(row.take<std::string>());
    visit(passage, type, ChallengeCounts{row.take<std::size_t>(), row.take<std::size_t>()});
  }
}

struct StoredPrediction {
  std::size_t question;
  std::size_t passage;
  std::string text;
  std::string type;
  std::string asker;
  StoredAnswer answer;
  double score;
  std::size_t model_version;
};

StoredPrediction load_prediction(Connection& sql, std::string_view token) {
  Rows row = sql.rows(
      "SELECT id, passage, text, type, asker, span_start, span_end, affirmation, continuation, '', "
      "score, model_version FROM questions JOIN model_answers ON question = id WHERE token = ?",
      {token});
  if (!row.next()) fail(ErrorCode::not_found, "no prediction has this token");
  return {row.take<std::size_t>(), row.take<std::size_t>(), row.take<std::string>(),
          row.take<std::string>(), row.take<std::string>(), take_answer(row),
          row.take<double>(),      row.take<std::size_t>()};
}

QuestionType checked_type(const Request& request, std::string_view question) {
  const std::optional<QuestionType> wanted = request.choice("require_type", kQuestionTypeNames);
  if (!wanted) return question_type(question);
  if (!may_be_of_type(question, *wanted)) {
    refuse(Status::unprocessable, "this task asks for a question with \"{}\"",
           kQuestionTypeNames[*wanted]);
  }
  return *wanted;
}

}  // namespace

Challenge::Challenge(Database& database, Serving& serving)
    : database_(database), serving_(serving), guidance_(std::random_device()()) {
  database_.read([&](Connection& sql) {
    for (Rows row = sql.rows("SELECT id FROM passages WHERE split = 'train'"); row.next();)
      guidance_.add_passage(row.take<std::size_t>());
    for_each_challenge_count(sql,
                             [&](std::size_t passage, QuestionType type, ChallengeCounts counts) {
                               guidance_.count_annotations(passage, type, counts.corrections);
                             });
  });
}

Record Challenge::task(const Request& request) {
  const std::optional<Task> drawn = guidance_.next(request.optional_number("skip"));
  if (!drawn) refuse(Status::conflict, "there is no passage to ask about: add some with --import");
  const StoredPassage passage =
      database_.read([&](Connection& sql) { return load_passage(sql, drawn->passage); });
  return {{"passage_id", drawn->passage},
          {"text", passage.text},
          {"question_type", kQuestionTypeNames[drawn->type]},
          {"title", passage.title},
          {"metadata", to_records(passage.metadata)}};
}

Record Challenge::predict(const Request& request) {
  const std::size_t id = request.number("passage_id");
  const std::string question = request.text("question");
  const QuestionType type = checked_type(request, question);
  const StoredPassage passage =
      database_.read([&](Connection& sql) { return load_open_passage(sql, id); });
  std::size_t version = 0;
  const Answer answer = [&] {
    ModelPool::Lease lease = serving_.pool.acquire();
    version = serving_.version(lease);
    return lease.reader().ask(Query{question, passage.text, {}, passage.utterances});
  }();

  const std::string& given_key = request.idempotency_key;
  const auto key = given_key.empty() ? std::nullopt : std::optional(given_key);
  std::string token;
  const auto store = [&](Connection& sql) {
    token =
        sql.value<std::string>("SELECT token FROM questions WHERE request_key = ? AND asker = ?",
                               {key, request.contributor});
    if (token.empty()) {
      sql.run(
          "INSERT INTO questions (passage, text, type, asker, token, request_key) "
          "VALUES (?, ?, ?, ?, ?, ?)",
          {id, question, kQuestionTypeNames[type], request.contributor, token = new_secret(), key});
      add_model_answer(sql, sql.last_id(), answer, version);
    }
    return load_prediction(sql, token);
  };
  const StoredPrediction stored = database_.write(store, Survives::kill);
  if (stored.passage != id || stored.text != question)
    refuse(Status::conflict, "this Idempotency-Key was used for another question");
  Record record = {{"token", token}};
  record.update(to_record(stored.answer, passage.text));
  record.update({{"score", stored.score},
                 {"question_type", stored.type},
                 {"model_version", stored.model_version}});
  return record;
}

Record Challenge::correct(const Request& request) {
  const std::string token = request.text("token");
  std::string passage;
  const StoredPrediction model = database_.read([&](Connection& sql) {
    StoredPrediction found = load_prediction(sql, token);
    passage = load_passage(sql, found.passage).text;
    return found;
  });
  const StoredAnswer answer = read_given_answer(request, passage, &model.answer);
  const double f1 = answer_agreement(model.answer.quote(passage), answer.quote(passage));
  const std::optional<StoredAnswer> earlier = database_.write([&](Connection& sql) {
    std::optional<StoredAnswer> found = first_answer(sql, model.question);
    const std::string& person = request.contributor.empty() ? model.asker : request.contributor;
    if (!found) add_user_answer(sql, model.question, person, AnswerKind::correction, answer, f1);
    return found;
  });
  if (!earlier) guidance_.count_annotations(model.passage, kQuestionTypeNames.parse(model.type));
  if (earlier && earlier != answer)
    refuse(Status::conflict, "this token already has another answer");
  return {{"repeated", earlier.has_value()}, {"f1", 100 * f1}};
}

Record Challenge::stats(const Request& /*request*/) {
  ChallengeCounts all;
  std::array<ChallengeCounts, kQuestionTypeNames.names.size()> types;
  std::map<std::size_t, ChallengeCounts> passages;
  database_.read([&](Connection& sql) {
    for_each_challenge_count(sql,
                             [&](std::size_t passage, QuestionType type, ChallengeCounts counts) {
                               all.add(counts);
                               types[static_cast<std::size_t>(type)].add(counts);
                               passages[passage].add(counts);
                             });
  });
  Record record = all.record();
  for (std::size_t type = 0; type < types.size(); ++type)
    record["by_type"][kQuestionTypeNames.names[type]] = types[type].record();
  // Appending skips the search for a key, which would make this quadratic.
  Record::object_t by_passage;
  by_passage.reserve(passages.size());
  for (const auto& [id, counts] : passages)
    by_passage.emplace_back(std::to_string(id), counts.record());
  const std::array<double, kQuestionWords> weights = guidance_.weights();
  for (std::size_t type = 0; type < weights.size(); ++type)
    record["type_weights"][kQuestionTypeNames.names[type]] = weights[type];
  record["by_passage"] = std::move(by_passage);
  return record;
}

}  // namespace askwell::studio
