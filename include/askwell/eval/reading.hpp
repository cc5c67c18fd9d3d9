#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "askwell/eval/history.hpp"
#include "askwell/eval/reading_report.hpp"
#include "askwell/eval/reading_set.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/support/progress.hpp"

namespace askwell {
namespace detail {

/// Fills in `answers` for the questions `chosen`. With own history, it holds their earlier turns.
inline void answer_together(Reader& reader, const ReadingSet& data,
                            std::span<const std::size_t> chosen, History history,
                            std::vector<Answer>& answers, const Cancellation* cancellation) {
  std::vector<Conversation> conversations(chosen.size());
  std::vector<Query> queries;
  for (const std::size_t index : chosen) {
    const LabelledQuestion& question = data.questions[index];
    Conversation& conversation = conversations[queries.size()];
    if (history == History::gold) conversation.turns = data.history(index);
    if (history == History::own) {
      for (std::size_t i = index - question.turn; i != index; ++i)
        conversation.add(data.questions.at(i).text, answers[i]);
    }
    Query query{question.text, data.passages.at(question.passage), conversation.turns};
    if (!data.utterances.empty()) query.utterances = data.utterances.at(question.passage);
    queries.push_back(query);
  }
  std::vector<Answer> given;
  try {
    given = reader.ask(queries, cancellation);
  } catch (const Error&) {
    // One at a time, to name the question at fault.
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      with_place(
          [&] { return fmt::format("the question with id '{}'", data.questions[chosen[i]].id); },
          [&] { return reader.ask(std::span(&queries[i], 1), cancellation); });
    }
    throw;
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) answers[chosen[i]] = std::move(given[i]);
}

}  // namespace detail

/// The answer to each question, in the set's order.
inline std::vector<Answer> answer_all(Reader& reader, const ReadingSet& data, History history,
                                      const Progress& progress = {},
                                      const Cancellation* cancellation = nullptr) {
  // With own history a turn waits for the one before, so a round is one turn of every dialogue.
  std::vector<std::vector<std::size_t>> rounds;
  for (std::size_t i = 0; i < data.questions.size(); ++i) {
    const std::size_t round = history == History::own ? data.questions[i].turn : 0;
    rounds.resize(std::max(rounds.size(), round + 1));
    rounds[round].push_back(i);
  }
  std::vector<Answer> answers(data.questions.size());
  std::size_t done = 0;
  for (const std::span<const std::size_t> round : rounds) {
    in_steps("reading", round.size(), {}, [&](std::size_t first, std::size_t count) {
      detail::answer_together(reader, data, round.subspan(first, count), history, answers,
                              cancellation);
      done += count;
      if (progress) progress("reading", done, answers.size());
    });
  }
  return answers;
}

/// Answers every question, and scores the answers.
inline ReadingReport evaluate(Reader& reader, const ReadingSet& data, const Progress& progress = {},
                              const Cancellation* cancellation = nullptr,
                              History history = History::own) {
  return score_predictions(
      data, to_predictions(answer_all(reader, data, history, progress, cancellation)));
}

}  // namespace askwell
