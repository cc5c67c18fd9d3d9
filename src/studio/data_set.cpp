#include "studio/data_set.hpp"

#include "askwell/eval/data_statistics.hpp"
#include "askwell/formats/reading_files.hpp"
#include "studio/store/dialogues.hpp"
#include "studio/verification.hpp"

namespace askwell::studio {

Record describe_data_set(Database& database, const Request& /*request*/) {
  database.write(end_overdue_dialogues);
  return database.read([](Connection& sql) -> Record {
    const DataStatistics data = describe_data(collected_answers(sql));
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

Response export_data_set(Database& database, const Request& request) {
  const std::string name = request.text("format");
  const ExportFormat format = kExportFormatNames.parse(name);
  database.write(end_overdue_dialogues);
  std::string text = write_reading_set(database.read(collected_answers), format);
  if (format == ExportFormat::csv)
    return {std::move(text), "text/csv; charset=utf-8", "answers.csv"};
  return {std::move(text), Response::kJson, fmt::format("answers-{}.json", name)};
}

Response back_up(Database& database, const Request& /*request*/) {
  return {std::string(database.backup().view), "application/vnd.sqlite3", "studio.db"};
}

}  // namespace askwell::studio
