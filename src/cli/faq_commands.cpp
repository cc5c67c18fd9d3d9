#include <functional>

#include "askwell/eval/faq.hpp"
#include "askwell/faq/training.hpp"
#include "askwell/formats/faq_report_page.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

FaqData read_data(const Arguments& arguments) {
  constexpr std::size_t kMaxWarnings = 50;
  FaqReadOptions options = arguments.faq.columns;
  options.input = arguments.input;
  FaqImport result = read_faq(
      std::vector<std::filesystem::path>(arguments.faq.data.begin(), arguments.faq.data.end()),
      options);
  const std::size_t shown = arguments.faq.all_warnings
                                ? result.warnings.size()
                                : std::min(result.warnings.size(), kMaxWarnings);
  for (std::size_t i = 0; i < shown; ++i) note(result.warnings[i]);
  if (shown < result.warnings.size())
    note(fmt::format("and {} more: see them with --all-warnings", result.warnings.size() - shown));
  return std::move(result.data);
}

FaqResources resources(const Arguments& arguments, ProgressBar& bar) {
  return {encoder_source(arguments, arguments.model), arguments.session, arguments.input.limits,
          std::ref(bar)};
}

Faq open_session(const Arguments& arguments) {
  return Faq(FaqModel::load(arguments.faq.file, encoder_source(arguments, arguments.model)),
             {arguments.session, arguments.input.limits, arguments.faq.top,
              arguments.faq.recipe.threshold, arguments.faq.always_encode});
}

Record to_record(const Hyperparameters& values, Classifier classifier) {
  if (classifier == Classifier::mlp)
    return {{"hidden_units", values.hidden_units},
            {"epochs", values.epochs},
            {"dropout", values.dropout}};
  if (classifier == Classifier::svm) return {{"cost", values.cost}};
  if (classifier == Classifier::knn) return {{"neighbours", values.neighbours}};
  return {{"neighbours", values.neighbours},
          {"dimensions", values.dimensions},
          {"shrinkage", values.shrinkage}};
}

Record save(const FaqModel& model, const std::string& path) {
  model.save(path);
  const FaqRecipe recipe = model.recipe();
  std::size_t questions = 0;
  for (const FaqEntry& entry : model.data().entries) questions += entry.questions.size();
  Record record = {{"entries", model.data().entries.size()},
                   {"questions", questions},
                   {"out_of_scope", model.data().out_of_scope.size()},
                   {"vectoriser", kVectoriserNames[recipe.vectoriser]},
                   {"classifier", kClassifierNames[recipe.classifier]}};
  record.update(to_record(recipe.hyperparameters, recipe.classifier));
  if (model.encoder())
    record.update({{"encoder", model.encoder()->name()},
                   {"tuned", model.tuned()},
                   {"embedded", model.summary().embedded}});
  if (model.summary().held_out != 0) {
    record.update({{"held_out", model.summary().held_out},
                   {"held_out_accuracy", model.summary().held_out_accuracy}});
  }
  record.update({{"threshold", model.threshold()}, {"file", path}});
  return record;
}

void show(const FaqAnswer& answer, bool labels_only) {
  const auto name = [&](std::size_t rank) {
    return printable(answer.candidates[rank].entry->label);
  };
  if (const FaqEntry* entry = answer.entry()) {
    std::string text = printable(labels_only ? entry->label : entry->answer);
    if (text.empty()) text = fmt::format(R"(The entry "{}" has no answer.)", name(0));
    print_line(output_is_terminal() ? text + dimmed(fmt::format("  ({:.2f})", answer.confidence))
                                    : text);
  } else if (answer.reason == FaqReason::ambiguous) {
    print_line(fmt::format(R"(Ambiguous: "{}" or "{}".)", name(0), name(1)));
  } else if (answer.reason == FaqReason::unsupported) {
    print_line(fmt::format(R"(No answer: the FAQ does not cover it. Nearest: "{}".)", name(0)));
  } else {
    print_line(answer.reason == FaqReason::out_of_domain ? "No answer: it is on another subject."
                                                         : "No answer: it is not a question.");
  }
}

Record to_record(const Triggering& point) {
  return {{"threshold", point.threshold},
          {"answered_correctly", point.answered_correctly},
          {"answered_wrongly", point.answered_wrongly},
          {"rejected_out_of_scope", point.rejected_out_of_scope}};
}

Record headline(const FaqReport& report) {
  Record record = {{"in_scope", report.in_scope},
                   {"out_of_scope", report.out_of_scope},
                   {"accuracy", report.accuracy},
                   {"macro_f1", report.macro_f1},
                   {"calibration_error", report.calibration_error},
                   {"auroc", report.auroc ? Record(*report.auroc) : Record()}};
  record.update(to_record(report.at_threshold));
  if (report.in_scope == 0)
    record["accuracy"] = record["macro_f1"] = record["answered_correctly"] = nullptr;
  if (report.out_of_scope == 0) record["rejected_out_of_scope"] = nullptr;
  return record;
}

Record details(const FaqReport& report) {
  Record record = {{"entries", Record::array()}, {"confusions", Record::array()}};
  for (const EntryScores& entry : report.entries) {
    record["entries"].push_back({{"label", entry.label},
                                 {"questions", entry.questions},
                                 {"precision", entry.precision},
                                 {"recall", entry.recall},
                                 {"f1", entry.f1}});
  }
  for (const Confusion& pair : report.confusions) {
    record["confusions"].push_back({{"expected", pair.expected},
                                    {"predicted", pair.predicted},
                                    {"questions", pair.questions}});
  }
  for (const Triggering& point : report.curve) record["curve"].push_back(to_record(point));
  return record;
}

void show(const FaqReport& report) {
  constexpr std::size_t kShown = 5;
  print_record(headline(report), false);
  for (std::size_t i = 0; i < std::min(kShown, report.entries.size()) && report.entries[i].f1 < 100;
       ++i) {
    if (i == 0) print_line("\nWeakest entries, by F1:");
    print_line(
        fmt::format("  {:5.1f}  {}", report.entries[i].f1, printable(report.entries[i].label)));
  }
  for (std::size_t i = 0; i < std::min(kShown, report.confusions.size()); ++i) {
    if (i == 0) print_line("\nMost confused:");
    const Confusion& pair = report.confusions[i];
    print_line(fmt::format("  {:5}  {} -> {}", pair.questions, printable(pair.expected),
                           printable(pair.predicted)));
  }
}

}  // namespace

void faq_train(const Arguments& arguments) {
  check_output(arguments.faq.out, arguments.faq.data);
  FaqData data = read_data(arguments);
  const FaqModel model = [&] {
    ProgressBar bar;
    const FaqArguments& faq = arguments.faq;
    if (faq.tune) keep_freed_memory();
    return faq.tune
               ? train_tuned_faq(std::move(data), faq.recipe, resources(arguments, bar), faq.tuning)
               : train_faq(std::move(data), faq.recipe, resources(arguments, bar));
  }();
  print_record(save(model, arguments.faq.out), arguments.json);
}

void faq_update(const Arguments& arguments) {
  const FaqArguments& faq = arguments.faq;
  const std::string& out = faq.out.empty() ? faq.file : faq.out;
  check_output(out, faq.data);
  FaqModel model = FaqModel::load(faq.file, encoder_source(arguments, arguments.model));
  if (faq.recipe.threshold || faq.automatic_threshold)
    model = model.with_threshold(faq.recipe.threshold);
  const FaqData changes = faq.data.empty() ? FaqData() : read_data(arguments);
  FaqData data = faq.replace ? changes : changed(model.data(), changes, faq.remove);
  const FaqDifferences found = differences(model.data(), data);
  if (data != model.data()) {
    ProgressBar bar;
    model = update_faq(model, std::move(data), resources(arguments, bar));
  }
  Record record = save(model, out);
  record.update({{"added", found.added}, {"changed", found.changed}, {"removed", found.removed}});
  print_record(record, arguments.json);
}

void faq_ask(const Arguments& arguments) {
  Faq faq = open_session(arguments);
  const bool labels_only = has_only_labels(faq.model().data());
  for_each_batch(arguments, {arguments.input.limits.max_question_bytes, "max_question_bytes"},
                 [&](std::span<const std::string_view> questions) {
                   for (const FaqAnswer& answer : faq.ask(questions))
                     arguments.json ? print_json(to_record(answer, labels_only))
                                    : show(answer, labels_only);
                 });
}

void faq_eval(const Arguments& arguments) {
  const std::string& page = arguments.faq.report;
  if (!page.empty()) {
    check_output(page, arguments.faq.data);
    check_output(page, {&arguments.faq.file, 1});
  }
  const FaqData test = read_data(arguments);
  Faq faq = open_session(arguments);
  const FaqReport report = [&] {
    ProgressBar bar;
    return evaluate(faq, test, std::ref(bar));
  }();
  if (!report.unknown_labels.empty()) {
    note(fmt::format("labels that the model lacks count as out of scope: '{}' and {} more",
                     report.unknown_labels.front(), report.unknown_labels.size() - 1));
  }
  if (!page.empty()) write_file(page, {faq_report_page(report)});
  if (!arguments.json) return show(report);
  Record record = headline(report);
  record.update(details(report));
  print_json(record);
}

void faq_compare(const Arguments& arguments) {
  const FaqArguments& faq = arguments.faq;
  const FaqData data = read_data(arguments);
  const std::vector<FaqComparison> table = [&] {
    ProgressBar bar;
    return compare_faq(
        data, {faq.grid.vectorisers, faq.grid.classifiers, faq.recipe.search, faq.recipe.seed},
        resources(arguments, bar));
  }();
  if (!arguments.json)
    print_line(fmt::format("vectoriser  classifier  accuracy on {} held-out wordings",
                           table.front().held_out));
  for (const FaqComparison& row : table) {
    const std::string_view vectoriser = kVectoriserNames[row.vectoriser];
    const std::string_view classifier = kClassifierNames[row.classifier];
    if (arguments.json) {
      print_json({{"vectoriser", vectoriser},
                  {"classifier", classifier},
                  {"held_out", row.held_out},
                  {"accuracy", row.accuracy}});
    } else {
      print_line(fmt::format("{:<11} {:<11} {:.2f}", vectoriser, classifier, row.accuracy));
    }
  }
}

}  // namespace askwell::cli
