#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/eval/predictions.hpp"
#include "askwell/eval/span_metrics.hpp"

/// FriendsQA's metrics.
namespace askwell {

/// Whether the answer lies in the utterance of a reference. One that does not say where it starts
/// does if such an utterance holds its words.
inline bool matches_utterance(const ReadingSet& data, const LabelledQuestion& question,
                              const Prediction& prediction) {
  if (!prediction.found) return false;
  const std::string_view passage = data.passages.at(question.passage);
  return std::any_of(question.utterances.begin(), question.utterances.end(), [&](std::size_t i) {
    const auto [speaker, text] = data.utterances.at(question.passage).at(i);
    const std::size_t start = speaker.start == speaker.end ? text.start : speaker.start;
    if (prediction.start) return *prediction.start >= start && *prediction.start < text.end;
    const std::vector<std::string> said = scoring_words(passage.substr(start, text.end - start));
    const std::vector<std::string> words = scoring_words(prediction.text);
    return !words.empty() &&
           std::search(said.begin(), said.end(), words.begin(), words.end()) != said.end();
  });
}

struct UtteranceScores {
  SpanScores spans;
  Mean utterance_match;
};

struct TranscriptScores {
  UtteranceScores all;
  std::map<std::string, UtteranceScores> by_type;
};

inline TranscriptScores score_transcripts(const ReadingSet& data, const Predictions& predictions) {
  check_one_each(data, predictions);
  TranscriptScores scores;
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const LabelledQuestion& question = data.questions[i];
    const std::optional<Prediction>& prediction = predictions[i];
    const SpanScore score =
        prediction ? span_score(prediction->text, question.references) : SpanScore{};
    const bool matches = prediction && matches_utterance(data, question, *prediction);
    for (UtteranceScores* group : {&scores.all, &scores.by_type[question.type]}) {
      group->spans.add(score);
      group->utterance_match.add(matches ? 1 : 0);
    }
  }
  return scores;
}

}  // namespace askwell
