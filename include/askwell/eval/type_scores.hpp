#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "askwell/eval/reading.hpp"
#include "askwell/text/question_type.hpp"

namespace askwell {

struct TypeScores {
  SpanScores all;
  std::array<SpanScores, kQuestionTypeNames.names.size()> by_type;  ///< By QuestionType.
};

/// Scores all questions of the sets together, with gold history. F1 follows each set's own rule.
inline TypeScores score_by_type(Reader& reader, std::span<const ReadingSet> sets,
                                const Cancellation* cancellation = nullptr) {
  TypeScores scores;
  for (const ReadingSet& set : sets) {
    const std::vector<Answer> answers =
        with_place([&] { return set.name; },
                   [&] { return answer_all(reader, set, History::gold, {}, cancellation); });
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const LabelledQuestion& question = set.questions[i];
      const std::string_view text = answers[i].found ? answers[i].best().text : std::string_view();
      const SpanScore score{span_score(text, question.references).exact_match,
                            question_f1(set, i, text)};
      const QuestionType type = question_type(question.type + ' ' + question.text);
      scores.all.add(score);
      scores.by_type[static_cast<std::size_t>(type)].add(score);
    }
  }
  return scores;
}

}  // namespace askwell
