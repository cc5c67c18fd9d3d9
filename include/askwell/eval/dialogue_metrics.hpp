#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "askwell/eval/act_metrics.hpp"
#include "askwell/eval/predictions.hpp"
#include "askwell/eval/span_metrics.hpp"

/// QuAC's metrics, which DoQA shares.
namespace askwell {

/// A question whose references agree less than this counts only toward unfiltered F1.
inline constexpr double kLeastHumanF1 = 0.4;

/// The mean, as each reference is left out in turn, of the best `f1(left_out, other)`.
template <class F1>
double leave_one_out(std::size_t references, const F1& f1) {
  double sum = 0;
  for (std::size_t left_out = 0; left_out < references; ++left_out) {
    double best = 0;
    for (std::size_t other = 0; other < references; ++other) {
      if (other != left_out) best = std::max(best, f1(left_out, other));
    }
    sum += best;
  }
  return sum / static_cast<double>(references);
}

/// From 0 to 1. Unlike in SQuAD, two answers without words do not agree.
inline double dialogue_f1(const Prediction& prediction,
                          const std::vector<std::string>& references) {
  if (references.empty()) return prediction.found ? 0 : 1;
  const std::vector<std::string> predicted = scoring_words(prediction.text);
  if (predicted.empty()) return 0;
  std::vector<double> scores(references.size());
  std::transform(references.begin(), references.end(), scores.begin(),
                 [&](const std::string& text) { return word_f1(predicted, scoring_words(text)); });
  if (scores.size() == 1) return scores.front();
  return leave_one_out(scores.size(), [&](std::size_t, std::size_t i) { return scores[i]; });
}

/// How well the references agree with each other, from 0 to 1.
inline double human_f1(const std::vector<std::string>& references) {
  if (references.size() < 2) return 1;
  std::vector<std::vector<std::string>> words(references.size());
  std::transform(references.begin(), references.end(), words.begin(), scoring_words);
  return leave_one_out(words.size(), [&](std::size_t a, std::size_t b) {
    return words[a].empty() ? 0 : word_f1(words[a], words[b]);
  });
}

struct DialogueScores {
  Mean f1;
  Mean unfiltered_f1;
  Mean heq_q;  ///< The questions answered at least as well as people do.
  Mean heq_d;  ///< The dialogues in which all are.
  Mean no_answer_precision;
  Mean no_answer_recall;
  ActScores yes_no;
  ActScores follow_up;
};

inline DialogueScores score_dialogues(const ReadingSet& data, const Predictions& predictions) {
  check_one_each(data, predictions);
  DialogueScores scores;
  const Prediction missing{.found = true};  // It has no words and no acts, so all of it is wrong.
  bool all_equal = true;
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const LabelledQuestion& question = data.questions[i];
    const Prediction& prediction = predictions[i] ? *predictions[i] : missing;
    const double system = dialogue_f1(prediction, question.references);
    const double human = human_f1(question.references);
    scores.unfiltered_f1.add(system);
    if (human >= kLeastHumanF1 || !predictions[i]) {
      const bool equal = predictions[i] && system >= human;
      all_equal = all_equal && equal;
      scores.f1.add(system);
      scores.heq_q.add(equal ? 1 : 0);
      if (!prediction.found) scores.no_answer_precision.add(system);
      if (question.references.empty()) scores.no_answer_recall.add(system);
      scores.yes_no.add(prediction.affirmation, question.affirmation);
      scores.follow_up.add(prediction.continuation, question.continuation);
    }
    if (i + 1 == predictions.size() || data.questions[i + 1].turn == 0) {
      scores.heq_d.add(all_equal ? 1 : 0);
      all_equal = true;
    }
  }
  return scores;
}

}  // namespace askwell
