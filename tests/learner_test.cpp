#include "askwell/learn/learner.hpp"

#include <thread>

#include "askwell/formats/reading_files.hpp"
#include "support/c_helpers.hpp"
#include "support/toy_dialogues.hpp"

namespace askwell::test::learner_suite {
namespace {

struct School {
  School() { toy_model().write(base); }

  [[nodiscard]] LearningOptions options() {
    return {.model = base,
            .loading = {.use_cache = false},
            .reader = {.session = {1}},
            .batch = 100,
            .recipe = {.rank = 8, .epochs = 4, .learning_rate = 3e-3, .checks = 1},
            .on_change = [this](const auto&, std::size_t version) { changes.push_back(version); }};
  }

  static LearningData data(std::size_t dialogues) {
    return {parse_reading_set(toy_dialogues(dialogues, 1)),
            {},
            {parse_reading_set(toy_dialogues(20, 2))}};
  }

  TempDirectory folder;
  std::string base = folder.path() / "base";
  std::string models = folder.path() / "models";
  std::vector<std::size_t> changes;
};

TEST_CASE_FIXTURE(School,
                  "a better model is kept, a worse one is not, and versions outlast the learner") {
  std::uint64_t learnt = 0;
  {
    Learner learner(models, options());
    check_error(ErrorCode::io, {"another learner"}, [&] { Learner(models, options()); });
    CHECK(!learner.learn(data(24)));
    const LearningData good = data(100);
    const ModelVersion first = learner.learn(good).value();
    CHECK(first.accepted);
    CHECK(first.dev_after > first.dev_before + 20);
    CHECK(learner.score(good.dev).scores.all.f1() == first.dev_after);
    CHECK(!learner.learn(good));
    check_error(ErrorCode::invalid_argument, {"no new answer"}, [&] { learner.learn(good, true); });
    learnt = learner.model()->identity();

    LearningData vandalised = good;
    for (LabelledQuestion& question : vandalised.answers.questions) {
      const std::size_t soil = vandalised.answers.passages[question.passage].find("soil");
      question.references = {"soil"};
      question.places = {question.given = {soil, soil + 4}};
    }
    const ModelVersion second = learner.learn(vandalised).value();
    CHECK(!second.accepted);
    CHECK(second.dev_after < second.dev_before);
    CHECK(!learner.learn(vandalised));
    CHECK(learner.model()->identity() == learnt);
    check_error(ErrorCode::not_found, {"version 2"}, [&] { learner.roll_back(2); });
    learner.roll_back();
    CHECK(learner.model()->identity() != learnt);
    check_error(ErrorCode::invalid_argument, {"no earlier"}, [&] { learner.roll_back(); });
    learner.roll_back(1);
    CHECK(changes == std::vector<std::size_t>{1, 1, 0, 1});
  }
  LearningOptions again = options();
  CHECK(Learner(models, again).model()->identity() == learnt);
  std::filesystem::rename(base, again.model = folder.path() / "moved");
  CHECK(Learner(models, again).model()->identity() == learnt);
  {
    // As after a restore, the answers are fewer than those that it has tried.
    Learner restored(models, again);
    restored.start({[] { return data(5); }, [] { return std::size_t{20}; }}, 0);
    CHECK(restored.status().tried == 20);
    CHECK(restored.learn(data(130)).value().answers == 120);
    restored.roll_back(1);
  }
  again.model = folder.path() / "other";
  keyword_model().write(again.model);
  CHECK(Learner(models, again).status().current == 4);
  again.model.clear();
  Learner last(models, again);
  CHECK(last.status().current == 4);
  last.roll_back(1);
  CHECK(last.model()->identity() == learnt);
}

TEST_CASE_FIXTURE(School, "a run that is stopped changes nothing, and the next start makes it") {
  Learner learner(models, options());
  const auto wait_until = [&](const auto& ready) {
    while (!ready(learner.status())) std::this_thread::sleep_for(std::chrono::microseconds(200));
  };
  learner.start({[] { return data(400); }}, 0.001);
  wait_until([](const LearningStatus& now) { return now.done != 0; });
  learner.stop();
  CHECK(learner.status().versions.size() == 1);
  CHECK(!learner.status().training);

  learner.start({[] { return data(20); }, [] { return std::size_t{80}; }}, 0);
  learner.learn_soon();
  wait_until([](const LearningStatus& now) { return !now.training; });
  CHECK(learner.status().tried == 80);
  learner.learn_soon();
  wait_until([](const LearningStatus& now) { return !now.training; });
  CHECK(learner.status().error.empty() != learner.status().versions[1].accepted);
}

TEST_CASE_FIXTURE(School,
                  "through C, a learner reads the host's file and swaps the pool's reader") {
  askwell_model* model = nullptr;
  REQUIRE(askwell_model_load(base.data(), base.size(), nullptr, &model, nullptr) == ASKWELL_OK);
  askwell_assistant_options knowledge{};
  knowledge.size = sizeof knowledge;
  knowledge.reader = model;
  askwell_pool* pool = nullptr;
  REQUIRE(askwell_pool_create(&knowledge, nullptr, &pool, nullptr) == ASKWELL_OK);
  askwell_model_free(model);
  const auto has_acts = [&] {
    askwell_reply* reply = nullptr;
    REQUIRE(askwell_pool_read(pool, nullptr, "cat ?", 5, "soil cat", 8, nullptr, &reply, nullptr) ==
            ASKWELL_OK);
    const bool found = askwell_reply_get(reply)->affirmation != 0;
    askwell_reply_free(reply);
    return found;
  };

  const std::string answers = folder.path() / "answers.json";
  askwell_learner_options given{};
  given.size = sizeof given;
  given.model = text(base);
  given.answers = text(answers);
  given.pool = pool;
  given.learning_rate = 3e-3;
  askwell_learner* learner = nullptr;
  REQUIRE(askwell_learner_create(models.data(), models.size(), &given, &learner, nullptr) ==
          ASKWELL_OK);
  askwell_model_version version{};
  version.size = sizeof version;
  CHECK(askwell_learner_learn(learner, 0, nullptr, &version, nullptr) == ASKWELL_OK);
  CHECK(version.number == ASKWELL_NO_VERSION);

  askwell_learner_state state{};
  state.size = sizeof state;
  const auto run_in_background = [&] {
    CHECK(askwell_learner_learn_soon(learner, nullptr) == ASKWELL_OK);
    std::string message;
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      askwell_error* failure = nullptr;
      REQUIRE(askwell_learner_get_state(learner, &state, &failure, nullptr) == ASKWELL_OK);
      message = askwell_error_message(failure);
      askwell_error_free(failure);
    } while (state.training != 0);
    return message;
  };
  CHECK(askwell_learner_start(learner, 0, nullptr) == ASKWELL_OK);
  check_mentions(run_in_background(), {"no answer to learn from"});
  CHECK(!has_acts());

  folder.write("answers.json", toy_dialogues(100, 1));
  REQUIRE(askwell_learner_learn(learner, 0, nullptr, &version, nullptr) == ASKWELL_OK);
  CHECK(version.accepted == 1);
  CHECK(has_acts());
  check_mentions(run_in_background(), {"no new answer"});
  CHECK(state.current == 1);
  CHECK(state.tried == 400);
  int held_out = 0;
  for (const std::string& passage : data(100).answers.passages)
    held_out += askwell_learner_holds_out(learner, passage.data(), passage.size());
  CHECK(held_out >= 19);
  CHECK(held_out <= 21);
  REQUIRE(askwell_learner_model(learner, &model, nullptr) == ASKWELL_OK);
  CHECK(askwell_model_get_info(model)->reads_history == 1);
  askwell_model_free(model);

  CHECK(askwell_learner_roll_back(learner, ASKWELL_NO_VERSION, nullptr) == ASKWELL_OK);
  CHECK(!has_acts());
  askwell_pool_free(pool);
  CHECK(askwell_learner_roll_back(learner, 1, nullptr) == ASKWELL_OK);
  CHECK(askwell_learner_get_version(learner, 0, &version, nullptr) == ASKWELL_OK);
  CHECK(version.parent == ASKWELL_NO_VERSION);
  askwell_learner_free(learner);
}

TEST_CASE_FIXTURE(School, "through C, guidance gets the scores of dev") {
  const std::string reader = folder.path() / "keywords";
  keyword_model().write(reader);
  const std::string dev = folder.write(
      "dev.csv", "passage,question,answer\nsoil B12,Where?,B12\nsoil cafe,Who?,soil\n");
  const askwell_text dev_text = text(dev);
  askwell_learner_options given{};
  given.size = sizeof given;
  given.model = text(reader);
  given.answers = text("absent.csv");
  given.dev = &dev_text;
  given.dev_count = 1;
  askwell_learner* learner = nullptr;
  REQUIRE(askwell_learner_create(models.data(), models.size(), &given, &learner, nullptr) ==
          ASKWELL_OK);
  askwell_guidance* guidance = nullptr;
  askwell_guidance_create(0, &guidance, nullptr);
  CHECK(askwell_learner_guide(learner, guidance, nullptr, nullptr) == ASKWELL_OK);
  CHECK(askwell_guidance_weight(guidance, ASKWELL_TYPE_WHERE) ==
        doctest::Approx(4.164).epsilon(0.001));
  CHECK(askwell_guidance_weight(guidance, ASKWELL_TYPE_WHO) ==
        doctest::Approx(24.379).epsilon(0.001));
  askwell_guidance_free(guidance);
  askwell_learner_free(learner);
}

}  // namespace
}  // namespace askwell::test::learner_suite
