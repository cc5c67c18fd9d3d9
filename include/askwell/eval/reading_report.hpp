#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/eval/dialogue_metrics.hpp"
#include "askwell/eval/transcript_metrics.hpp"

namespace askwell {

struct ReadingReport {
  /// By SQuAD's rule, which FriendsQA shares. They are empty for dialogues.
  SpanScores all;
  SpanScores answerable;
  SpanScores unanswerable;
  std::optional<DialogueScores> dialogues;      ///< For QuAC and DoQA.
  std::optional<TranscriptScores> transcripts;  ///< For FriendsQA.
  std::vector<std::string> predictions;         ///< For each question; empty for "no answer".
  std::size_t unanswered = 0;
  std::size_t missing = 0;  ///< Questions without a prediction. Each scores 0.
};

/// The F1 of one answer, from 0 to 1, by the rule of the set's format. "" is "no answer".
inline double question_f1(const ReadingSet& data, std::size_t question,
                          std::string_view prediction) {
  const std::vector<std::string>& references = data.questions.at(question).references;
  return data.format == ReadingFormat::quac
             ? dialogue_f1({!prediction.empty(), std::string(prediction)}, references)
             : span_score(prediction, references).f1;
}

/// Applies the metrics of the set's format.
inline ReadingReport score_predictions(const ReadingSet& data, const Predictions& predictions) {
  check_one_each(data, predictions);
  ReadingReport report;
  if (data.format == ReadingFormat::quac) report.dialogues = score_dialogues(data, predictions);
  if (data.format == ReadingFormat::friendsqa)
    report.transcripts = score_transcripts(data, predictions);
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const std::optional<Prediction>& prediction = predictions[i];
    report.predictions.push_back(prediction ? prediction->text : "");
    report.missing += prediction ? 0 : 1;
    report.unanswered += prediction && !prediction->found ? 1 : 0;
    if (report.dialogues) continue;
    const std::vector<std::string>& references = data.questions[i].references;
    const SpanScore score = prediction ? span_score(prediction->text, references) : SpanScore{};
    report.all.add(score);
    (references.empty() ? report.unanswerable : report.answerable).add(score);
  }
  return report;
}

}  // namespace askwell
