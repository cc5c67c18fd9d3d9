#include <malloc.h>

#include <chrono>
#include <csignal>

#include "askwell/formats/reading_files.hpp"
#include "askwell/model/hub.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

Cancellation interruption;

/// The first signal saves a checkpoint. The second kills, as usual.
void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { interruption.cancel(); };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

std::vector<ReadingSet> read_sets(std::span<const std::string> paths, const ReadOptions& options) {
  std::vector<ReadingSet> sets;
  for (const std::string& path : paths) sets.push_back(read_reading_set(path, options));
  return sets;
}

std::string describe(const TrainingCheck& check) {
  std::string line = fmt::format("step {} of {}: loss {:.3f}, dev F1 {:.2f}", check.step,
                                 check.steps, check.loss, check.f1);
  for (const DevScore& set : check.dev) line += fmt::format("; {} {:.2f}", set.name, set.f1);
  return line;
}

}  // namespace

void keep_freed_memory() {
#ifdef __GLIBC__
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

void release_freed_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

void train(const Arguments& arguments) {
  keep_freed_memory();
  const TrainArguments& given = arguments.training;
  std::vector<ReadingSet> data = read_sets(given.data, arguments.input);
  std::vector<ReadingSet> dev = read_sets(given.dev, arguments.input);
  const ModelFiles start = fetch_model(arguments, kDefaultReader);
  TrainingRecipe recipe = given.recipe;
  recipe.precision = arguments.loading.precision;
  const auto began = std::chrono::steady_clock::now();
  TrainingReport report;
  try {
    ProgressBar bar(ProgressBar::Unattended::log);
    stop_on_signals();
    report =
        train_reader(start, std::move(data), std::move(dev), given.out, recipe,
                     {.device = arguments.device,
                      .session = arguments.session,
                      .limits = arguments.input.limits,
                      .checkpoint_seconds = given.checkpoint_seconds,
                      .overwrite = given.overwrite,
                      .progress = std::ref(bar),
                      .on_check = [&](const TrainingCheck& check) { bar.note(describe(check)); },
                      .cancellation = &interruption});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cancelled) throw;
    fail(error.code(), "stopped: the same command goes on from here");
  }
  if (report.skipped != 0)
    note(fmt::format("{} questions were skipped: their passage does not hold their answer",
                     report.skipped));
  if (report.best.step == 0)
    note("training did not beat the starting model on dev, so that one was kept");
  Record record = {
      {"model", given.out},
      {"steps", report.best.steps},
      {"best_step", report.best.step},
      {"resumed_from", report.resumed_from},
      {"dev_f1", report.best.f1},
      {"tokens", report.tokens},
      {"seconds", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()},
      {"device", kDeviceNames[report.device]}};
  for (const DevScore& set : report.best.dev) {
    if (arguments.json)
      record["dev"].push_back({{"name", set.name}, {"questions", set.questions}, {"f1", set.f1}});
  }
  print_record(record, arguments.json);
}

}  // namespace askwell::cli
