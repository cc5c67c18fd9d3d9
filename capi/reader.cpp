#include "askwell/eval/reading.hpp"
#include "askwell/formats/prediction_files.hpp"
#include "askwell/formats/reading_files.hpp"
#include "askwell/train/device.hpp"
#include "reader_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_reading_report {
  explicit askwell_reading_report(ReadingReport report) {
    if (report.transcripts) owned = std::move(report.transcripts->by_type);
    for (const auto& [type, group] : owned) {
      types.push_back({to_c(type), group.spans.questions(), group.spans.exact_match(),
                       group.spans.f1(), group.utterance_match.percent()});
    }
  }

  std::map<std::string, UtteranceScores> owned;
  std::vector<askwell_type_scores> types;
};

namespace {

ReadingReport evaluate_reader(askwell_reader* reader, askwell_text file,
                              const askwell_evaluate_options* options,
                              const askwell_cancellation* cancellation,
                              askwell_reading_scores* scores) {
  return evaluate_file(file, options,
                       reader != nullptr ? reader->reader.options().limits : Limits(), scores,
                       [&](const ReadingSet& data, History history, const Progress& report,
                           askwell_reading_scores&) {
                         return to_predictions(answer_all(require(reader, "reader").reader, data,
                                                          history, report, cancellation));
                       });
}

void fill(askwell_reading_scores& scores, const ReadingReport& report, const ReadingSet& data) {
  scores.questions = data.questions.size();
  scores.exact_match = report.all.exact_match();
  scores.f1 = report.all.f1();
  scores.unanswerable_questions = report.unanswerable.questions();
  scores.answerable_f1 = report.answerable.f1();
  scores.unanswerable_f1 = report.unanswerable.f1();
  scores.answerable_exact_match = report.answerable.exact_match();
  scores.unanswered = report.unanswered;
  scores.missing = report.missing;
  if (const auto& dialogues = report.dialogues) {
    scores.f1 = dialogues->f1.percent();
    scores.unfiltered_f1 = dialogues->unfiltered_f1.percent();
    scores.heq_q = dialogues->heq_q.percent();
    scores.heq_d = dialogues->heq_d.percent();
    scores.yes_no_accuracy = dialogues->yes_no.accuracy();
    scores.yes_no_macro_f1 = dialogues->yes_no.macro_f1();
    scores.follow_up_accuracy = dialogues->follow_up.accuracy();
    scores.follow_up_macro_f1 = dialogues->follow_up.macro_f1();
    scores.no_answer_precision = dialogues->no_answer_precision.percent();
    scores.no_answer_recall = dialogues->no_answer_recall.percent();
  }
  if (const auto& transcripts = report.transcripts) {
    scores.exact_match = transcripts->all.spans.exact_match();
    scores.f1 = transcripts->all.spans.f1();
    scores.utterance_match = transcripts->all.utterance_match.percent();
  }
}

}  // namespace

ReaderOptions capi::reader_options(const askwell_reader_options& given) {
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
  chosen.format = to_enum(given.passage_format, kPassageFormatNames);
  chosen.all_windows = given.all_windows != 0;
  return chosen;
}

std::vector<Query> capi::to_queries(const askwell_query* queries, size_t count) {
  std::vector<Query> batch;
  for (const askwell_query& query : array(queries, count, "queries"))
    batch.push_back({view(query.question, "question"), view(query.passage, "passage")});
  return batch;
}

void capi::offload_if_asked(Reader& reader, const askwell_reader_options& given) {
  if (given.use_cuda != 0)
    reader.encoder().offload(make_accelerator(reader.encoder().model().files(), Device::cuda));
}

ReadingReport capi::evaluate_file(askwell_text data_path, const askwell_evaluate_options* options,
                                  const Limits& limits, askwell_reading_scores* scores,
                                  const Predictor& predict) {
  const askwell_evaluate_options given = read_options(options);
  check_struct_size(require(scores, "scores").size);
  const std::string file = path(data_path, "path");
  const std::string output = path(given.predictions, "predictions");
  if (!output.empty()) check_output(output, {&file, 1});
  ReadOptions reading{std::string(view(given.encoding, "encoding")), limits};
  set_if_given(reading.limits.max_file_bytes, given.max_file_bytes);
  set_if_given(reading.limits.max_nesting, given.max_nesting);
  const ReadingSet data = read_reading_set(file, reading);
  askwell_reading_scores found{};
  const Predictions predictions =
      given.score.length != 0
          ? read_predictions(path(given.score, "score"), data, reading)
          : predict(data, to_enum(given.history, kHistoryNames), progress(given), found);
  ReadingReport report = score_predictions(data, predictions);
  fill(found, report, data);
  write_sized(found, *scores);
  if (!output.empty()) write_predictions(output, data, predictions);
  return report;
}

askwell_answers::askwell_answers(std::vector<Answer> found) : owned(std::move(found)) {
  spans.reserve(owned.size());
  for (const Answer& answer : owned) {
    std::vector<askwell_span>& candidates = spans.emplace_back();
    for (const Span& span : answer.candidates) {
      candidates.push_back({to_c(span.text), span.start, span.end, span.score,
                            span.utterance.value_or(ASKWELL_NO_UTTERANCE)});
    }
    answers.push_back({answer.found ? candidates.data() : nullptr, candidates.size(),
                       answer.question_shortened ? 1 : 0, from_one(answer.affirmation),
                       from_one(answer.continuation)});
  }
}

askwell_status askwell_reader_create(const askwell_model* model,
                                     const askwell_reader_options* options, askwell_reader** reader,
                                     askwell_error** error) {
  return create(reader, error, [&] {
    const askwell_reader_options given = read_options(options);
    Reader session(require(model, "model").model, reader_options(given));
    offload_if_asked(session, given);
    return askwell_reader{std::move(session)};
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
    return askwell_answers(
        require(reader, "reader").reader.ask(to_queries(queries, count), cancellation));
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
  return askwell_reader_evaluate_with(reader, path, path_length, nullptr, cancellation, scores,
                                      error);
}

askwell_status askwell_reader_evaluate_with(askwell_reader* reader, const char* path,
                                            size_t path_length,
                                            const askwell_evaluate_options* options,
                                            const askwell_cancellation* cancellation,
                                            askwell_reading_scores* scores, askwell_error** error) {
  return guard(
      error, [&] { evaluate_reader(reader, {path, path_length}, options, cancellation, scores); });
}

askwell_status askwell_reader_report(askwell_reader* reader, const char* path, size_t path_length,
                                     const askwell_evaluate_options* options,
                                     const askwell_cancellation* cancellation,
                                     askwell_reading_scores* scores,
                                     askwell_reading_report** report, askwell_error** error) {
  return create(report, error, [&] {
    return askwell_reading_report(
        evaluate_reader(reader, {path, path_length}, options, cancellation, scores));
  });
}

const askwell_type_scores* askwell_reading_report_type(const askwell_reading_report* report,
                                                       size_t index) {
  return report != nullptr ? item(report->types, index) : nullptr;
}

void askwell_reading_report_free(askwell_reading_report* report) { delete report; }
