#pragma once

#include <span>
#include <string>
#include <vector>

#include "askwell/eval/reading_set.hpp"
#include "askwell/eval/span_metrics.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/support/progress.hpp"

namespace askwell {

struct ReadingReport {
  SpanScores all;
  SpanScores answerable;
  SpanScores unanswerable;
  std::vector<std::string> predictions;  ///< For each question; empty for "no answer".
};

inline ReadingReport evaluate(Reader& reader, const ReadingSet& data, const Progress& progress = {},
                              const Cancellation* cancellation = nullptr) {
  ReadingReport report;
  in_steps("reading", data.questions.size(), progress, [&](std::size_t first, std::size_t count) {
    const auto questions = std::span(data.questions).subspan(first, count);
    std::vector<Query> queries;
    for (const LabelledQuestion& question : questions) {
      queries.push_back({question.text, data.passages.at(question.passage)});
    }
    const std::vector<Answer> answers = with_place(
        [&] {
          return fmt::format("counting from the question with id '{}'", questions.front().id);
        },
        [&] { return reader.ask(queries, cancellation); });
    for (std::size_t i = 0; i < questions.size(); ++i) {
      const std::string& prediction =
          report.predictions.emplace_back(answers[i].found ? answers[i].best().text : "");
      const std::vector<std::string>& references = questions[i].references;
      report.all.add(prediction, references);
      (references.empty() ? report.unanswerable : report.answerable).add(prediction, references);
    }
  });
  return report;
}

}  // namespace askwell
