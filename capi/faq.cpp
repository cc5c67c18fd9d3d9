#include "askwell/eval/faq.hpp"

#include "askwell/formats/faq_report_page.hpp"
#include "askwell/learn/review.hpp"
#include "faq_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_faq {
  std::shared_ptr<const FaqView> view;
  Faq faq;
};

askwell_faq_answers::askwell_faq_answers(const std::vector<FaqAnswer>& found,
                                         std::shared_ptr<const FaqView> model)
    : view(std::move(model)) {
  for (const FaqAnswer& answer : found) {
    answers.push_back({view->find(answer.entry()), answer.candidates.size(), answer.confidence,
                       static_cast<int32_t>(answer.reason), needs_review(answer) ? 1 : 0});
    std::vector<askwell_faq_candidate>& own = candidates.emplace_back();
    for (const FaqCandidate& candidate : answer.candidates)
      own.push_back({view->find(candidate.entry), candidate.score});
  }
}

struct askwell_faq_report {
  explicit askwell_faq_report(FaqReport made)
      : report(std::move(made)),
        at_threshold(to_c_point(report.at_threshold)),
        unknown_labels(to_c_texts(report.unknown_labels)),
        scores{report.in_scope,
               report.out_of_scope,
               report.unknown_labels.size(),
               &at_threshold,
               report.accuracy,
               report.macro_f1,
               report.calibration_error,
               report.auroc.value_or(NAN),
               unknown_labels.data()} {
    for (const EntryScores& entry : report.entries)
      entries.push_back(
          {to_c(entry.label), entry.questions, entry.precision, entry.recall, entry.f1});
    for (const Confusion& pair : report.confusions)
      confusions.push_back({to_c(pair.expected), to_c(pair.predicted), pair.questions});
    for (const Triggering& point : report.curve) curve.push_back(to_c_point(point));
  }
  askwell_faq_report(const askwell_faq_report&) = delete;
  askwell_faq_report& operator=(const askwell_faq_report&) = delete;
  ~askwell_faq_report() = default;

  static askwell_faq_triggering to_c_point(const Triggering& point) {
    return {point.threshold, point.answered_correctly, point.answered_wrongly,
            point.rejected_out_of_scope};
  }

  FaqReport report;
  askwell_faq_triggering at_threshold;
  std::vector<askwell_text> unknown_labels;
  askwell_faq_scores scores;
  std::vector<askwell_faq_entry_scores> entries;
  std::vector<askwell_faq_confusion> confusions;
  std::vector<askwell_faq_triggering> curve;
};

askwell_status askwell_faq_create(const askwell_faq_model* model,
                                  const askwell_faq_options* options, askwell_faq** faq,
                                  askwell_error** error) {
  return create(faq, error, [&] {
    const askwell_faq_options given = read_options(options);
    FaqAskOptions chosen{.session = session_options(given),
                         .threshold = zero_if_negative(given.threshold),
                         .always_encode = given.always_encode != 0};
    set_if_given(chosen.top, given.top);
    set_if_given(chosen.limits.max_question_bytes, given.max_question_bytes);
    Faq session(require(model, "model").view->model, chosen);
    return askwell_faq{model->view, std::move(session)};
  });
}

askwell_status askwell_faq_ask(askwell_faq* faq, const char* question, size_t length,
                               const askwell_cancellation* cancellation,
                               askwell_faq_answers** answers, askwell_error** error) {
  const askwell_text text{question, length};
  return askwell_faq_ask_batch(faq, &text, 1, cancellation, answers, error);
}

askwell_status askwell_faq_ask_batch(askwell_faq* faq, const askwell_text* questions, size_t count,
                                     const askwell_cancellation* cancellation,
                                     askwell_faq_answers** answers, askwell_error** error) {
  return create(answers, error, [&] {
    askwell_faq& session = require(faq, "faq");
    return askwell_faq_answers(session.faq.ask(views(questions, count, "question"), cancellation),
                               session.view);
  });
}

void askwell_faq_free(askwell_faq* faq) { delete faq; }

const askwell_faq_answer* askwell_faq_answers_get(const askwell_faq_answers* answers,
                                                  size_t index) {
  return answers != nullptr ? item(answers->answers, index) : nullptr;
}

const askwell_faq_candidate* askwell_faq_answers_candidate(const askwell_faq_answers* answers,
                                                           size_t index, size_t rank) {
  return askwell_faq_answers_get(answers, index) != nullptr ? item(answers->candidates[index], rank)
                                                            : nullptr;
}

void askwell_faq_answers_free(askwell_faq_answers* answers) { delete answers; }

askwell_status askwell_faq_evaluate(askwell_faq* faq, const askwell_faq_data* test,
                                    const askwell_cancellation* cancellation,
                                    askwell_faq_report** report, askwell_error** error) {
  return create(report, error, [&] {
    return askwell_faq_report(
        evaluate(require(faq, "faq").faq, require(test, "test").data, {}, cancellation));
  });
}

const askwell_faq_scores* askwell_faq_report_scores(const askwell_faq_report* report) {
  return report != nullptr ? &report->scores : nullptr;
}

const askwell_faq_entry_scores* askwell_faq_report_entry(const askwell_faq_report* report,
                                                         size_t index) {
  return report != nullptr ? item(report->entries, index) : nullptr;
}

const askwell_faq_confusion* askwell_faq_report_confusion(const askwell_faq_report* report,
                                                          size_t index) {
  return report != nullptr ? item(report->confusions, index) : nullptr;
}

const askwell_faq_triggering* askwell_faq_report_curve(const askwell_faq_report* report,
                                                       size_t index) {
  return report != nullptr ? item(report->curve, index) : nullptr;
}

askwell_status askwell_faq_report_save(const askwell_faq_report* report, const char* path,
                                       size_t path_length, askwell_error** error) {
  return guard(error, [&] {
    write_file(capi::path({path, path_length}, "path"),
               {faq_report_page(require(report, "report").report)});
  });
}

void askwell_faq_report_free(askwell_faq_report* report) { delete report; }
