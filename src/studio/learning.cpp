#include "studio/learning.hpp"

#include <ctime>

#include "studio/store/dialogues.hpp"

namespace askwell::studio {
namespace {

Record span_record(const SpanScores& scores) {
  return {{"questions", scores.questions()},
          {"f1", scores.f1()},
          {"exact_match", scores.exact_match()}};
}

Record scores_record(const TypeScores& scores) {
  if (scores.all.questions() == 0) return nullptr;
  Record record = {{"all", span_record(scores.all)}};
  for (std::size_t type = 0; type < scores.by_type.size(); ++type) {
    if (scores.by_type[type].questions() != 0)
      record["by_type"][kQuestionTypeNames.names[type]] = span_record(scores.by_type[type]);
  }
  return record;
}

Record version_record(const ModelVersion& version) {
  return {{"version", version.number},
          {"parent", or_null(version.parent)},
          {"time", version.time},
          {"answers", version.answers},
          {"dev_before", version.parent ? Record(version.dev_before) : Record()},
          {"dev_after", version.parent ? Record(version.dev_after) : Record()},
          {"accepted", version.accepted}};
}

Record snapshot_counts(Connection& sql) {
  Rows row = sql.rows(
      "SELECT (SELECT count(*) FROM model_answers), count(*), "
      "(SELECT count(*) FROM dialogues WHERE counts), "
      "(SELECT count(*) FROM user_answers WHERE kind = 'verification'), 100 * avg(agreement) "
      "FROM user_answers WHERE kind = 'correction'");
  row.next();
  return {{"time", std::time(nullptr)},
          {"responses", row.take<std::size_t>()},
          {"corrections", row.take<std::size_t>()},
          {"dialogues", row.take<std::size_t>()},
          {"verifications", row.take<std::size_t>()},
          {"user_model_f1", or_null(row.take<std::optional<double>>())}};
}

std::vector<ReadingSet> read_split(Database& database, Split split, const Limits& limits) {
  return database.read([&](Connection& sql) { return imported_sets(sql, split, limits); });
}

}  // namespace

Learning::Learning(Database& database, Learner& learner, Guidance& guidance, std::size_t batch,
                   const Limits& limits, double snapshot_seconds, Notice notice)
    : database_(database),
      learner_(learner),
      guidance_(guidance),
      batch_(batch),
      limits_(limits),
      notice_(std::move(notice)),
      dev_(read_split(database, Split::dev, limits)),
      test_(read_split(database, Split::test, limits)),
      snapshots_(snapshot_seconds, [this](bool /*requested*/, const Cancellation& stop) {
        try {
          snapshot(stop);
        } catch (const Error& error) {
          if (!stop.requested()) notice_(fmt::format("no snapshot was taken: {}", error.what()));
        }
      }) {
  model_changed();
}

std::size_t Learning::count_answers() {
  database_.write(end_overdue_dialogues);
  return database_.read(count_collected);
}

LearningSource Learning::source() {
  return {
      [this] {
        database_.write(end_overdue_dialogues);
        return LearningData{database_.read(collected_answers),
                            read_split(database_, Split::train, limits_), dev_, test_};
      },
      [this] { return count_answers(); },
      [this](std::string_view cause) { notice_(fmt::format("no model was trained: {}", cause)); }};
}

std::vector<ReadingSet> Learning::dev_sets() {
  const bool stands_in = dev_.empty() && learner_.status().versions.size() > 1;
  return learner_.dev_sets(
      {stands_in ? database_.read(collected_answers) : ReadingSet(), {}, dev_, test_});
}

void Learning::hide_held_out() {
  if (!dev_.empty()) return;
  const std::vector<ReadingSet> held_out = dev_sets();
  database_.read([&](Connection& sql) {
    for (const ReadingSet& set : held_out) {
      for (const std::string& text : set.passages)
        guidance_.remove_passage(find_passage(sql, text));
    }
  });
}

void Learning::model_changed() {
  hide_held_out();
  snapshots_.request();
}

void Learning::snapshot(const Cancellation& stop) {
  database_.write(end_overdue_dialogues);
  Record record = database_.read(snapshot_counts);
  const VersionScores dev = learner_.score(dev_sets(), &stop);
  guidance_.set_dev_scores(dev.scores);
  const VersionScores test = learner_.score(test_, &stop);
  if (test.version != dev.version) return;  // The swap has asked for another snapshot.
  record.update({{"model_version", dev.version},
                 {"dev", scores_record(dev.scores)},
                 {"test", scores_record(test.scores)}});
  database_.write(
      [&](Connection& sql) { sql.run("INSERT INTO snapshots (json) VALUES (?)", {dump(record)}); });
}

Record Learning::status(const Request& request) {
  const std::size_t answers = count_answers();
  const LearningStatus now = learner_.status();
  Record record = {{"state", now.training ? "training" : "idle"},
                   {"stage", now.stage.empty() ? Record() : Record(now.stage)},
                   {"done", now.done},
                   {"total", now.total},
                   {"waiting", answers - std::min(answers, now.tried)},
                   {"batch", batch_},
                   {"current", now.current},
                   {"error", nullptr}};
  // The cause may name files of the server.
  if (!now.error.empty()) record["error"] = request.admin ? now.error : "the last run failed";
  for (const ModelVersion& version : now.versions)
    record["versions"].push_back(version_record(version));
  return record;
}

Response Learning::train(const Request& request) {
  learner_.learn_soon();
  return {status(request), Status::accepted};
}

Record Learning::roll_back(const Request& request) {
  learner_.roll_back(request.optional_number("version"));
  return status(request);
}

Record Learning::snapshots(const Request& /*request*/) {
  constexpr std::size_t kMostPoints = 1000;
  Record list = Record::array();
  database_.read([&](Connection& sql) {
    const auto last = sql.value<std::size_t>("SELECT max(id) FROM snapshots");
    Rows row = sql.rows("SELECT json FROM snapshots WHERE (? - id) % ? = 0 ORDER BY id",
                        {last, last / kMostPoints + 1});
    while (row.next()) list.push_back(Record::parse(row.take<std::string>()));
  });
  return {{"snapshots", std::move(list)}};
}

Response Learning::take_snapshot(const Request& /*request*/) {
  snapshots_.request();
  return {Record::object(), Status::accepted};
}

}  // namespace askwell::studio
