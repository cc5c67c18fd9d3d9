#include <functional>

#include "askwell/eval/retrieval.hpp"
#include "askwell/formats/prediction_files.hpp"
#include "askwell/formats/reading_files.hpp"
#include "askwell/model/hub.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

void add_spans(Record& record, const ReadingReport& report) {
  record["exact_match"] = report.all.exact_match();
  record["f1"] = report.all.f1();
  if (report.unanswerable.questions() == 0) return;
  record["answerable_questions"] = report.answerable.questions();
  record["answerable_exact_match"] = report.answerable.exact_match();
  record["answerable_f1"] = report.answerable.f1();
  record["unanswerable_questions"] = report.unanswerable.questions();
  record["unanswerable_f1"] = report.unanswerable.f1();
}

void add_act(Record& record, const std::string& name, const ActScores& scores) {
  if (!scores.measured()) return;
  record[name + "_accuracy"] = scores.accuracy();
  record[name + "_macro_f1"] = scores.macro_f1();
}

void add_dialogues(Record& record, const DialogueScores& scores) {
  record["f1"] = scores.f1.percent();
  record["unfiltered_f1"] = scores.unfiltered_f1.percent();
  record["heq_q"] = scores.heq_q.percent();
  record["heq_d"] = scores.heq_d.percent();
  add_act(record, "yes_no", scores.yes_no);
  add_act(record, "follow_up", scores.follow_up);
  record["no_answer_precision"] = scores.no_answer_precision.percent();
  record["no_answer_recall"] = scores.no_answer_recall.percent();
}

Record to_record(const UtteranceScores& scores) {
  return {{"questions", scores.spans.questions()},
          {"utterance_match", scores.utterance_match.percent()},
          {"exact_match", scores.spans.exact_match()},
          {"f1", scores.spans.f1()}};
}

Record to_record(const ReadingReport& report, const ReadingSet& data, const Arguments& arguments) {
  Record record = Record::object();
  if (data.format != ReadingFormat::squad) record["format"] = kReadingFormatNames[data.format];
  if (report.dialogues && arguments.score.empty())
    record["history"] = kHistoryNames[arguments.history];
  record["questions"] = data.questions.size();
  if (report.dialogues) {
    add_dialogues(record, *report.dialogues);
  } else if (report.transcripts) {
    record.update(to_record(report.transcripts->all));
  } else {
    add_spans(record, report);
  }
  record["unanswered"] = report.unanswered;
  if (!arguments.score.empty()) record["missing"] = report.missing;
  return record;
}

void print_types(const TranscriptScores& scores) {
  print_line("\ntype   questions  utterance_match  exact_match     f1");
  for (const auto& [type, group] : scores.by_type) {
    print_line(fmt::format("{:<6} {:>9} {:>16.2f} {:>12.2f} {:>6.2f}", type,
                           group.spans.questions(), group.utterance_match.percent(),
                           group.spans.exact_match(), group.spans.f1()));
  }
}

void choose_device(Reader& reader, Device device) {
  if (device == Device::cuda || (device == Device::automatic && cuda_is_present())) {
    note("running on CUDA, in fp32: --device cpu gives what `ask` would");
    reader.encoder().offload(make_accelerator(reader.encoder().model().files(), Device::cuda));
  }
}

/// With an index, `recall` gets its scores.
Predictions predict(const ReadingSet& data, const Arguments& arguments, Record& recall) {
  ProgressBar bar;
  const auto answer_with = [&](auto& answerer, Reader& reader) {
    choose_device(reader, arguments.device);
    return with_place([&] { return data.name; },
                      [&] { return answer_all(answerer, data, arguments.history, std::ref(bar)); });
  };
  if (arguments.index.file.empty()) {
    Reader reader(load_model(arguments, kDefaultReader), reader_options(arguments));
    return to_predictions(answer_with(reader, reader));
  }
  Assistant assistant = make_assistant(arguments);
  AssistantRun run = answer_with(assistant, *assistant.reader());
  recall = {{"recall_at_1", run.recall_at_1.percent()}, {"recall_at_5", run.recall_at_5.percent()}};
  return std::move(run.predictions);
}

}  // namespace

void eval(const Arguments& arguments) {
  const ReadingSet data = read_reading_set(arguments.data, arguments.input);
  if (!arguments.predictions.empty())
    check_output(arguments.predictions, std::array{arguments.data, arguments.index.file});
  Record recall = Record::object();
  const Predictions predictions = arguments.score.empty()
                                      ? predict(data, arguments, recall)
                                      : read_predictions(arguments.score, data, arguments.input);
  const ReadingReport report = score_predictions(data, predictions);
  Record record = to_record(report, data, arguments);
  record.update(recall);
  if (report.transcripts && arguments.json) {
    for (const auto& [type, group] : report.transcripts->by_type)
      record["by_type"][type] = to_record(group);
  }
  print_record(record, arguments.json);
  if (report.transcripts && !arguments.json) print_types(*report.transcripts);
  flush_output();
  if (!arguments.predictions.empty()) write_predictions(arguments.predictions, data, predictions);
}

}  // namespace askwell::cli
