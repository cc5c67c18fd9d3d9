#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "askwell/eval/reading_set.hpp"
#include "askwell/eval/span_metrics.hpp"

namespace askwell {

struct DataStatistics {
  std::size_t questions = 0;
  std::size_t dialogues = 0;  ///< Of two turns or more.
  double questions_per_dialogue = 0;
  double words_per_question = 0;
  double words_per_answer = 0;  ///< In the wording that the asker got.
  double extractive = 0;        ///< The percentage of answers that were not reworded.
  double yes_no = 0;            ///< This and the next are percentages of the questions.
  double unanswered = 0;
};

inline std::size_t count_spaced_words(std::string_view text) {
  std::size_t words = 0;
  bool in_word = false;
  for (const char& byte : text) {
    const bool was_in_word = std::exchange(in_word, !trim({&byte, 1}).empty());
    words += in_word && !was_in_word ? 1 : 0;
  }
  return words;
}

inline DataStatistics describe_data(const ReadingSet& data) {
  std::size_t dialogues = 0;
  std::size_t later_turns = 0;
  std::size_t question_words = 0;
  std::size_t answer_words = 0;
  Mean extractive;
  Mean yes_no;
  Mean unanswered;
  for (const LabelledQuestion& question : data.questions) {
    dialogues += question.turn == 1 ? 1 : 0;
    later_turns += question.turn != 0 ? 1 : 0;
    question_words += count_spaced_words(question.text);
    yes_no.add(question.affirmation.value_or(Affirmation::neither) != Affirmation::neither ? 1 : 0);
    unanswered.add(question.references.empty() ? 1 : 0);
    if (question.references.empty()) continue;
    extractive.add(question.wording.empty() ? 1 : 0);
    answer_words += count_spaced_words(question.wording.empty() ? question.references.front()
                                                                : question.wording);
  }
  const auto ratio = [](std::size_t sum, std::size_t count) {
    return count == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(count);
  };
  return {data.questions.size(),
          dialogues,
          ratio(dialogues + later_turns, dialogues),
          ratio(question_words, data.questions.size()),
          ratio(answer_words, extractive.count()),
          extractive.percent(),
          yes_no.percent(),
          unanswered.percent()};
}

/// The span F1 of two answers to one question, from 0 to 1. An empty one is "no answer".
inline double answer_agreement(std::string_view first, std::string_view second) {
  if (first.empty() || second.empty()) return first == second ? 1 : 0;
  return word_f1(scoring_words(first), scoring_words(second));
}

}  // namespace askwell
