#include "askwell/eval/reading.hpp"
#include "askwell/faq/faq.hpp"
#include "askwell/formats/reading_files.hpp"
#include "askwell/train/faq_tuning.hpp"
#include "askwell/train/reader_training.hpp"
#include "support/c_helpers.hpp"
#include "support/toy_dialogues.hpp"

namespace askwell::test::training_suite {
namespace {

namespace fs = std::filesystem;

ReadingSet toy_set(std::size_t dialogues, unsigned seed) {
  return parse_reading_set(toy_dialogues(dialogues, seed));
}

struct Workshop {
  Workshop() { toy_model().write(base); }

  TrainingReport train(std::string_view out, const TrainingRecipe& recipe,
                       TrainingResources resources = {}, std::size_t dialogues = 12) const {
    resources.session.threads = std::max<std::size_t>(resources.session.threads, 1);
    return train_reader(ModelFiles(base.string()), {toy_set(dialogues, 1)}, {toy_set(10, 2)},
                        folder.path() / out, recipe, resources);
  }

  [[nodiscard]] std::string bytes(const fs::path& file) const {
    return std::string(map_file(folder.path() / file).view);
  }

  [[nodiscard]] Reader reader(std::string_view out) const {
    return Reader(Model::load((folder.path() / out).string(), {.use_cache = false}));
  }

  TempDirectory folder;
  fs::path base = folder.path() / "base";
};

const TrainingRecipe kShort{.rank = 4, .epochs = 2, .batch = 8, .checks = 2};

void check_toy_task(Reader& reader) {
  const std::string passage = "soil green soil dog red 7 soil";
  const auto second = [&](const Turn& first) {
    return reader.ask(Query{"another ?", passage, {&first, 1}});
  };
  CHECK(second({"colour ?", "green", 5}).best().text == "red");
  CHECK(second({"colour ?", "red", 20}).best().text == "green");

  const ReadingSet unseen = toy_set(50, 3);
  const DialogueScores gold =
      evaluate(reader, unseen, {}, nullptr, History::gold).dialogues.value();
  const DialogueScores none =
      evaluate(reader, unseen, {}, nullptr, History::none).dialogues.value();
  // Which colour comes first is a toss-up, so 87.5 is all that can be expected.
  CHECK(gold.f1.percent() > 80);
  CHECK(none.f1.percent() < gold.f1.percent() - 6);
  CHECK(gold.no_answer_recall.percent() > 90);
  CHECK(gold.yes_no.macro_f1() > 95);
  CHECK(gold.follow_up.macro_f1() > 95);
}

TEST_CASE_FIXTURE(
    Workshop,
    "an adapter learns spans, history, abstaining and both heads, and goes on from there") {
  const TrainingReport report =
      train("out", {.rank = 16, .epochs = 5, .learning_rate = 3e-3, .checks = 2}, {}, 400);
  CHECK(report.best.steps == 500);
  Reader trained = reader("out");
  check_toy_task(trained);
  CHECK(report.best.f1 ==
        doctest::Approx(evaluate(trained, toy_set(10, 2), {}, nullptr, History::gold)
                            .dialogues.value()
                            .f1.percent()));

  const TrainingReport ruined =
      train_reader(ModelFiles((folder.path() / "out").string()), {toy_set(9, 4)}, {toy_set(10, 2)},
                   folder.path() / "ruined", {.epochs = 2, .learning_rate = 0.3, .checks = 1});
  CHECK((ruined.best.step == 0 && ruined.best.f1 == doctest::Approx(report.best.f1)));

  // Next to nothing is learnt here, so all that these two know was carried over.
  for (const bool full : {false, true}) {
    const std::string out = full ? "merged" : "wider";
    train_reader(ModelFiles((folder.path() / "out").string()), {toy_set(2, 4)}, {toy_set(10, 2)},
                 folder.path() / out,
                 {.full = full, .rank = full ? 0U : 24U, .epochs = 1, .learning_rate = 1e-8});
    Reader carried = reader(out);
    check_toy_task(carried);
  }
}

TEST_CASE_FIXTURE(Workshop, "full tuning learns the same, and needs no base model afterwards") {
  train("out", {.full = true, .epochs = 4, .learning_rate = 3e-3, .checks = 1}, {}, 400);
  fs::remove_all(base);
  Reader trained = reader("out");
  check_toy_task(trained);
}

/// Each passage hides one colour among 60 words.
ReadingSet colour_set(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  ReadingSet set;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t start = 4 * (random() % 60);
    std::string& passage = set.passages.emplace_back();
    while (passage.size() < 240)
      passage += passage.size() == start ? "red " : random() % 2 == 0 ? "cat " : "dog ";
    set.questions.push_back({std::to_string(i), "?", i, {"red"}, {{start, start + 3}}});
  }
  return set;
}

TEST_CASE_FIXTURE(Workshop,
                  "a deep model learns to skim from much data, and keeps that with little") {
  TinyModel({.hidden = 16, .heads = 1, .intermediate = 16, .layers = 6, .positions = 128},
            {"red", "cat", "dog"})
      .write(folder.path() / "deep");
  const auto learn = [&](const char* from, const char* out, std::size_t questions, double epochs) {
    train_reader(ModelFiles((folder.path() / from).string()), {colour_set(questions, 1)},
                 {colour_set(20, 2)}, folder.path() / out,
                 {.rank = 8, .epochs = epochs, .learning_rate = 5e-3, .checks = 1},
                 {.session = {.threads = 1}});
    Reader trained = reader(out);
    CHECK(trained.ask("?", colour_set(1, 3).passages[0]).best().text == "red");
    return trained.encoder().places().size();
  };
  CHECK(learn("deep", "little", 500, 2) == 64);
  CHECK(learn("little", "much", 3000, 1) < 64);
  CHECK(learn("much", "again", 30, 0.5) < 64);
}

TEST_CASE_FIXTURE(Workshop, "data without acts or history gives a model without heads or marks") {
  const ReadingSet squad{{"soil 7 soil", "red dog"},
                         {{"a", "price ?", 0, {"7"}, {{5, 6}}},
                          {"b", "price ?", 1, {}},
                          {"c", "?", 1, {"elsewhere"}}}};
  const TrainingReport report =
      train_reader(ModelFiles(base.string()), {squad}, {}, folder.path() / "out", kShort);
  CHECK(report.skipped == 1);
  check_mentions(report.best.dev.at(0).name, {"trained on"});
  Reader trained = reader("out");
  const Answer answer = trained.ask("price ?", "soil 7");
  CHECK_FALSE((trained.reads_history() || answer.affirmation || answer.continuation));
}

TEST_CASE_FIXTURE(Workshop,
                  "a stopped run resumes to the same bytes, and another seed gives others") {
  for (const bool full : {false, true}) {
    TrainingRecipe recipe = kShort;
    recipe.full = full;
    const fs::path weights = full ? kWeightsFile : kAdapterWeightsFile;
    const fs::path runs = full ? "full" : "adapter";
    train((runs / "whole").string(), recipe);

    Cancellation cancellation;
    const auto stop_at_8 = [&](std::string_view, std::size_t done, std::size_t) {
      if (done == 8) cancellation.cancel();
    };
    check_error(ErrorCode::cancelled, {"cancelled"}, [&] {
      train((runs / "stopped").string(), recipe,
            {.progress = std::ref(stop_at_8), .cancellation = &cancellation});
    });
    CHECK(train((runs / "stopped").string(), recipe).resumed_from == 8);
    for (const fs::path& file :
         {weights, fs::path(kReaderTensorsFile), fs::path(kReaderSettingsFile)})
      CHECK((bytes(runs / "stopped" / file) == bytes(runs / "whole" / file)));
    CHECK_FALSE(fs::exists(folder.path() / runs / "stopped/checkpoint.akw"));
    CHECK(train((runs / "stopped").string(), recipe).tokens == 0);

    recipe.seed = 1;
    train((runs / "other").string(), recipe);
    CHECK((bytes(runs / "other" / weights) != bytes(runs / "whole" / weights)));
  }
}

TEST_CASE_FIXTURE(Workshop, "the check with the best dev score is the one that is kept") {
  std::vector<TrainingCheck> checks;
  std::vector<std::string> kept;
  const auto watch = [&](const TrainingCheck& check) {
    checks.push_back(check);
    kept.push_back(bytes(fs::path("out") / kAdapterWeightsFile));
  };
  const TrainingReport report =
      train("out", {.rank = 4, .epochs = 4, .learning_rate = 0.05, .checks = 12},
            {.on_check = std::ref(watch)});
  REQUIRE(checks.size() == 12);
  double best = 0;
  std::size_t worse = 0;
  for (std::size_t i = 1; i < checks.size(); ++i) {
    best = std::max(best, checks[i - 1].f1);
    worse += checks[i].f1 < best ? 1 : 0;
    CHECK((kept[i] == kept[i - 1]) == (checks[i].f1 < best));
  }
  CHECK(worse > 0);
  CHECK(report.best.f1 == std::max(best, checks.back().f1));
}

TEST_CASE_FIXTURE(Workshop, "training destroys nothing that it was not told to") {
  const auto refuses = [&](std::string_view out, const TrainingRecipe& recipe,
                           std::string_view cause) {
    check_error(ErrorCode::invalid_argument, {cause},
                [&] { train(out, recipe, {.overwrite = out != "out"}); });
  };
  folder.write("notes/config.json", "mine");
  refuses("notes", kShort, "no training run made it");
  CHECK(bytes("notes/config.json") == "mine");
  refuses("base", kShort, "the model that training starts from");
  refuses("new", {.weights = {1, 2}}, "2 weights for 1");
  refuses("new", {.epochs = NAN}, "epochs");
  refuses("new", {.batch = 0}, "batch");

  train("out", kShort);
  const TrainingRecipe other{.full = true, .epochs = 1, .checks = 1};
  refuses("out", other, "other data or settings");
  Cancellation cancelled;
  const auto stop_at_1 = [&](std::string_view, std::size_t done, std::size_t) {
    if (done == 1) cancelled.cancel();
  };
  check_error(ErrorCode::cancelled, {"cancelled"}, [&] {
    train("out", other,
          {.overwrite = true, .progress = std::ref(stop_at_1), .cancellation = &cancelled});
  });
  CHECK(reader("out").reads_history());
  CHECK(train("out", other, {.overwrite = true}).resumed_from == 1);
  CHECK_FALSE(fs::exists(folder.path() / "out" / kAdapterConfigFile));
  CHECK(reader("out").reads_history());
  fs::remove(folder.path() / "out" / kWeightsFile);
  CHECK(train("out", other).tokens != 0);
}

TEST_CASE_FIXTURE(Workshop, "a damaged checkpoint is refused by name") {
  const auto die = [](std::string_view, std::size_t done, std::size_t) {
    if (done == 3) fail(ErrorCode::io, "killed");
  };
  check_error(ErrorCode::io, {"killed"},
              [&] { train("out", kShort, {.checkpoint_seconds = 0, .progress = die}); });
  const std::string checkpoint = bytes("out/checkpoint.akw");
  std::mt19937 random(1);
  for (const std::string& damaged :
       {std::string(), checkpoint.substr(0, 100), mutate(checkpoint, random)}) {
    folder.write("out/checkpoint.akw", damaged);
    check_error(ErrorCode::bad_file, {"checkpoint.akw", "damaged"}, [&] { train("out", kShort); });
  }
  folder.write("out/checkpoint.akw", checkpoint);
  CHECK(train("out", kShort).resumed_from == 2);
}

TEST_CASE_FIXTURE(Workshop, "the C ABI trains what C++ does") {
  train("cpp", kShort);
  const std::string data = folder.write("data.json", toy_dialogues(12, 1));
  const std::string dev = folder.write("dev.json", toy_dialogues(10, 2));
  const std::string out = (folder.path() / "c").string();
  const askwell_text data_path = text(data);
  const askwell_text dev_path = text(dev);
  askwell_train_options options{};
  options.size = sizeof options;
  options.model = text(base.native());
  options.dev = &dev_path;
  options.dev_count = options.threads = 1;
  options.rank = kShort.rank;
  options.epochs = kShort.epochs;
  options.batch = kShort.batch;
  options.checks = kShort.checks;
  askwell_train_report report{};
  report.size = sizeof report;
  REQUIRE(askwell_train(&data_path, 1, out.data(), out.size(), &options, nullptr, &report,
                        nullptr) == ASKWELL_OK);
  CHECK(report.steps == 12);
  CHECK(
      (bytes(fs::path("c") / kAdapterWeightsFile) == bytes(fs::path("cpp") / kAdapterWeightsFile)));
  check_status(ASKWELL_INVALID_ARGUMENT, "no data", [&](askwell_error** error) {
    return askwell_train(nullptr, 0, out.data(), out.size(), &options, nullptr, nullptr, error);
  });
}

/// Each entry is known by one word among much noise, which drowns it in a random encoder.
FaqData noisy_faq(unsigned seed) {
  std::mt19937 random(seed);
  FaqData data;
  for (const std::string word : {"red", "blue", "green", "cat", "dog", "price"}) {
    FaqEntry& entry =
        data.entries.emplace_back(FaqEntry{fmt::format("e{}", data.entries.size()), "", {}});
    for (int i = 0; i < 20; ++i) {
      std::vector<std::string> words{word};
      while (words.size() < 12) words.emplace_back(1, static_cast<char>('a' + random() % 8));
      std::shuffle(words.begin(), words.end(), random);
      std::string& question = entry.questions.emplace_back();
      for (const std::string& each : words) question += each + " ";
    }
  }
  return data;
}

TEST_CASE_FIXTURE(Workshop,
                  "a tuned FAQ answers better, and keeps its adapter through saving and updating") {
  const FaqResources resources{use_encoder(Model::load(base.string(), {.use_cache = false})),
                               {.threads = 1}};
  const FaqRecipe recipe{.vectoriser = Vectoriser::embedding, .classifier = Classifier::knn};
  const auto right = [](const FaqModel& model) {
    Faq faq(model);
    std::size_t count = 0;
    for (const FaqEntry& entry : noisy_faq(2).entries) {
      for (const std::string& question : entry.questions)
        count += faq.ask(question).candidates.front().entry->label == entry.label ? 1 : 0;
    }
    return count;
  };
  const FaqModel tuned = train_tuned_faq(noisy_faq(1), recipe, resources, {.learning_rate = 5e-3});
  CHECK(right(tuned) > 114);
  CHECK(right(train_faq(noisy_faq(1), recipe, resources)) < 100);

  tuned.save(folder.path() / "faq.akw");
  const FaqModel loaded = FaqModel::load(folder.path() / "faq.akw", resources.encoder);
  CHECK(right(loaded) == right(tuned));
  const FaqModel updated = update_faq(loaded, noisy_faq(3), resources);
  CHECK((updated.tuned() && right(updated) > 114));
  CHECK(updated.threshold() == tuned.threshold());

  check_error(ErrorCode::invalid_argument, {"no encoder to tune"},
              [&] { train_tuned_faq(noisy_faq(1), {.vectoriser = Vectoriser::tfidf}, resources); });
  check_error(ErrorCode::invalid_argument, {"two wordings"}, [&] {
    train_tuned_faq({{{"a", "", {"red"}}, {"b", "", {"dog"}}}}, recipe, resources);
  });
}

}  // namespace
}  // namespace askwell::test::training_suite
