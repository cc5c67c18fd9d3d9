#include "studio/data_set.hpp"

#include "askwell/formats/reading_files.hpp"
#include "studio/store/dialogues.hpp"
#include "studio/verification.hpp"

namespace askwell::studio {

Record DataSet::describe(const Request& /*request*/) {
  database_.write(end_overdue_dialogues);
  const std::scoped_lock lock(mutex_);
  return database_.read([&](Connection& sql) -> Record {
    if (count_collected(sql) != statistics_.questions)
      statistics_ = describe_data(collected_answers(sql));
    const DataStatistics& data = statistics_;
    Rows ratings =
        sql.rows("SELECT avg(asker_rating), avg(expert_rating) FROM dialogues WHERE counts");
    ratings.next();
    return {{"questions", data.questions},
            {"dialogues", data.dialogues},
            {"questions_per_dialogue", data.questions_per_dialogue},
            {"words_per_question", data.words_per_question},
            {"words_per_answer", data.words_per_answer},
            {"extractive", data.extractive},
            {"yes_no", data.yes_no},
            {"unanswered", data.unanswered},
            {"asker_rating", or_null(ratings.take<std::optional<double>>())},
            {"expert_rating", or_null(ratings.take<std::optional<double>>())},
            {"agreement", agreement(sql)}};
  });
}

Response DataSet::export_file(const Request& request) {
  const std::string name = request.text("format");
  const ExportFormat format = kExportFormatNames.parse(name);
  database_.write(end_overdue_dialogues);
  std::string text = write_reading_set(database_.read(collected_answers), format);
  if (format == ExportFormat::csv)
    return {std::move(text), "text/csv; charset=utf-8", "answers.csv"};
  return {std::move(text), Response::kJson, fmt::format("answers-{}.json", name)};
}

Response DataSet::back_up(const Request& /*request*/) {
  return {std::string(database_.backup().view), "application/vnd.sqlite3", "studio.db"};
}

}  // namespace askwell::studio
