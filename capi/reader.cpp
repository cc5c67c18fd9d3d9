#include "askwell/eval/reading.hpp"
#include "askwell/formats/squad.hpp"
#include "boundary.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_reader {
  Reader reader;
};

struct askwell_answers {
  explicit askwell_answers(std::vector<Answer> found) : owned(std::move(found)) {
    spans.reserve(owned.size());
    for (const Answer& answer : owned) {
      std::vector<askwell_span>& candidates = spans.emplace_back();
      for (const Span& span : answer.candidates)
        candidates.push_back({to_c(span.text), span.start, span.end, span.score});
      answers.push_back({answer.found ? candidates.data() : nullptr, candidates.size(),
                         answer.question_shortened ? 1 : 0});
    }
  }

  std::vector<Answer> owned;
  std::vector<std::vector<askwell_span>> spans;
  std::vector<askwell_answer> answers;
};

askwell_status askwell_reader_create(const askwell_model* model,
                                     const askwell_reader_options* options, askwell_reader** reader,
                                     askwell_error** error) {
  return create(reader, error, [&] {
    const askwell_reader_options given = read_options(options);
    ReaderOptions chosen{.session = session_options(given),
                         .top = given.top,
                         .window = given.window,
                         .step = given.step,
                         .max_question_tokens = given.max_question_tokens,
                         .max_answer_tokens = given.max_answer_tokens};
    set_if_given(chosen.limits.max_passage_bytes, given.max_passage_bytes);
    set_if_given(chosen.limits.max_question_bytes, given.max_question_bytes);
    set_if_given(chosen.limits.max_file_bytes, given.max_file_bytes);
    set_if_given(chosen.limits.max_nesting, given.max_nesting);
    chosen.threshold = zero_if_negative(given.threshold).value_or(chosen.threshold);
    if (given.no_answer != 0) chosen.no_answer = to_enum(given.no_answer, kNoAnswerNames, 1);
    return askwell_reader{Reader(require(model, "model").model, chosen)};
  });
}

askwell_status askwell_reader_ask(askwell_reader* reader, const char* question,
                                  size_t question_length, const char* passage,
                                  size_t passage_length, const askwell_cancellation* cancellation,
                                  askwell_answers** answers, askwell_error** error) {
  const askwell_query query{{question, question_length}, {passage, passage_length}};
  return askwell_reader_ask_batch(reader, &query, 1, cancellation, answers, error);
}

askwell_status askwell_reader_ask_batch(askwell_reader* reader, const askwell_query* queries,
                                        size_t count, const askwell_cancellation* cancellation,
                                        askwell_answers** answers, askwell_error** error) {
  return create(answers, error, [&] {
    std::vector<Query> batch;
    for (const askwell_query& query : array(queries, count, "queries")) {
      batch.push_back({view(query.question, "question"), view(query.passage, "passage")});
    }
    return askwell_answers(require(reader, "reader").reader.ask(batch, cancellation));
  });
}

void askwell_reader_free(askwell_reader* reader) { delete reader; }

size_t askwell_answers_count(const askwell_answers* answers) {
  return answers != nullptr ? answers->answers.size() : 0;
}

const askwell_answer* askwell_answers_get(const askwell_answers* answers, size_t index) {
  return answers != nullptr ? item(answers->answers, index) : nullptr;
}

const askwell_span* askwell_answers_candidate(const askwell_answers* answers, size_t index,
                                              size_t rank) {
  return index < askwell_answers_count(answers) ? item(answers->spans[index], rank) : nullptr;
}

void askwell_answers_free(askwell_answers* answers) { delete answers; }

askwell_status askwell_reader_evaluate(askwell_reader* reader, const char* path, size_t path_length,
                                       const askwell_cancellation* cancellation,
                                       askwell_reading_scores* scores, askwell_error** error) {
  return guard(error, [&] {
    Reader& session = require(reader, "reader").reader;
    check_struct_size(require(scores, "scores").size);
    const ReadingSet data =
        read_squad(capi::path({path, path_length}, "path"), {.limits = session.options().limits});
    const ReadingReport report = evaluate(session, data, {}, cancellation);
    write_sized({0, report.all.questions(), report.all.exact_match(), report.all.f1(),
                 report.unanswerable.questions(), report.answerable.f1(), report.unanswerable.f1()},
                *scores);
  });
}
