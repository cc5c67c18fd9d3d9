#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "askwell/assistant/assistant.hpp"
#include "askwell/eval/mean.hpp"
#include "askwell/eval/reading.hpp"

namespace askwell {

struct AssistantRun {
  Predictions predictions;
  /// Over the questions without history: how often the right passage is the nearest, and how often
  /// it is among the nearest five.
  Mean recall_at_1;
  Mean recall_at_5;
};

/// Asks each question without saying which passage it is about. Gold history gives the true
/// answers, but not their source.
inline AssistantRun answer_all(Assistant& assistant, const ReadingSet& data, History history,
                               const Progress& progress = {},
                               const Cancellation* cancellation = nullptr) {
  if (assistant.searcher() == nullptr)
    fail(ErrorCode::invalid_argument, "the assistant has no index");
  AssistantRun run;
  Conversation conversation;
  for (const LabelledQuestion& question : data.questions) {
    if (question.turn == 0 || history == History::none) conversation.reset();
    const Reply reply =
        with_place([&] { return fmt::format("the question with id '{}'", question.id); },
                   [&] { return assistant.ask(conversation, question.text, {}, cancellation); });
    const std::string_view right = data.passages.at(question.passage);
    // The index may have cut the passage up, or hold it inside a longer text.
    const auto is_right = [&](const Hit& hit) {
      const std::string_view text = hit.passage.text();
      return right.find(text) != std::string_view::npos ||
             text.find(trim(right)) != std::string_view::npos;
    };
    if (question.turn == 0) {
      const std::vector<Hit> hits =
          !reply.nearest.empty() ? reply.nearest : assistant.searcher()->search(question.text);
      run.recall_at_1.add(!hits.empty() && is_right(hits.front()) ? 1 : 0);
      run.recall_at_5.add(std::ranges::any_of(hits, is_right) ? 1 : 0);
    }
    run.predictions.emplace_back(Prediction{
        reply.kind != ReplyKind::none, reply.text, {}, reply.affirmation, reply.continuation});
    if (history == History::gold) {
      Turn& turn = conversation.turns.back();
      turn.answer = right.substr(question.given.start, question.given.end - question.given.start);
      turn.start = question.given.start;
    }
    if (progress) progress("answering", run.predictions.size(), data.questions.size());
  }
  return run;
}

}  // namespace askwell
