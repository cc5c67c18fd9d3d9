#include "askwell/formats/reading_files.hpp"
#include "askwell/model/hub.hpp"
#include "askwell/train/reader_training.hpp"
#include "reader_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

namespace {

TrainingRecipe recipe(const askwell_train_options& given, size_t sets) {
  TrainingRecipe chosen{.full = given.full != 0,
                        .rank = given.rank,
                        .epochs = given.epochs,
                        .learning_rate = given.learning_rate,
                        .seed = given.seed,
                        .precision = to_enum(given.precision, kPrecisionNames)};
  if (given.weights != nullptr) chosen.weights.assign(given.weights, given.weights + sets);
  set_if_given(chosen.batch, given.batch);
  set_if_given(chosen.checks, given.checks);
  if (given.dropout != 0) chosen.dropout = std::max(given.dropout, 0.0);
  if (given.hold_out != 0) chosen.hold_out = std::max(given.hold_out, 0.0);
  return chosen;
}

TrainingResources resources(const askwell_train_options& given,
                            const askwell_cancellation* cancellation) {
  TrainingResources chosen{.device = to_enum(given.device, kDeviceNames),
                           .session = session_options(given),
                           .overwrite = given.overwrite != 0,
                           .progress = progress(given),
                           .cancellation = cancellation};
  set_if_given(chosen.checkpoint_seconds, given.checkpoint_seconds);
  set_if_given(chosen.limits.max_passage_bytes, given.max_passage_bytes);
  set_if_given(chosen.limits.max_question_bytes, given.max_question_bytes);
  set_if_given(chosen.limits.max_file_bytes, given.max_file_bytes);
  set_if_given(chosen.limits.max_nesting, given.max_nesting);
  return chosen;
}

}  // namespace

std::vector<ReadingSet> capi::read_sets(const askwell_text* paths, size_t count,
                                        std::string_view name, const ReadOptions& reading) {
  std::vector<ReadingSet> sets;
  for (const askwell_text& file : array(paths, count, name))
    sets.push_back(read_reading_set(path(file, name), reading));
  return sets;
}

askwell_status askwell_train(const askwell_text* paths, size_t count, const char* out,
                             size_t out_length, const askwell_train_options* options,
                             const askwell_cancellation* cancellation, askwell_train_report* report,
                             askwell_error** error) {
  return guard(error, [&] {
    if (report != nullptr) check_struct_size(report->size);
    const askwell_train_options given = read_options(options);
    const TrainingResources available = resources(given, cancellation);
    const ReadOptions reading{std::string(view(given.encoding, "encoding")), available.limits};
    const TrainingReport result =
        train_reader(ModelFiles(given.model.length == 0 ? std::string(kDefaultReader)
                                                        : path(given.model, "model")),
                     read_sets(paths, count, "paths", reading),
                     read_sets(given.dev, given.dev_count, "dev", reading),
                     path({out, out_length}, "out"), recipe(given, count), available);
    if (report == nullptr) return;
    write_sized({0, result.best.steps, result.best.step, result.resumed_from, result.tokens,
                 result.skipped, result.best.f1},
                *report);
  });
}
