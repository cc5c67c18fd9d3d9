#pragma once

#include "askwell/assistant/assistant.hpp"
#include "askwell/text/sentence.hpp"

namespace askwell::assistant {

inline Quote to_quote(const Span& span, float score, std::string_view passage, Citation citation) {
  const Surroundings sentence = surroundings(passage, span.start, span.end);
  return {span.text, score, std::move(citation), std::string(sentence.before),
          std::string(sentence.after)};
}

/// Gives the reply's best candidate, which came from `answer`, if it reaches the threshold.
inline void settle(Reply& reply, Turn& turn, const Answer& answer, float threshold) {
  reply.score = reply.candidates.front().score;
  reply.question_shortened = answer.question_shortened;
  reply.affirmation = answer.affirmation;
  reply.continuation = answer.continuation;
  if (reply.score >= threshold) {
    reply.kind = ReplyKind::quote;
    reply.text = turn.answer = answer.best().text;
    turn.start = answer.best().start;
  } else if (answer.found) {
    // The reader's acts were for an answer that is not given.
    if (reply.affirmation) reply.affirmation = Affirmation::neither;
    if (reply.continuation) reply.continuation = Continuation::dont_follow_up;
  }
}

}  // namespace askwell::assistant
