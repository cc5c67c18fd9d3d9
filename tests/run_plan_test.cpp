#include "learn/run_plan.hpp"

#include <set>

#include "learn/withheld.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::run_plan_suite {
namespace {

using namespace learn;

/// One question about each of the passages "soil `first`" and on.
ReadingSet answers_about(std::size_t first, std::size_t count, const std::string& tag = "q") {
  ReadingSet data;
  for (std::size_t i = 0; i < count; ++i) {
    data.passages.push_back(fmt::format("soil {}", first + i));
    data.questions.push_back({.id = fmt::format("{}{}", tag, first + i),
                              .text = "what",
                              .passage = i,
                              .references = {"soil"},
                              .places = {{0, 4}},
                              .given = {0, 4}});
  }
  return data;
}

std::set<std::string> passages_in(std::span<const ReadingSet> sets) {
  std::set<std::string> texts;
  for (const ReadingSet& set : sets) texts.insert(set.passages.begin(), set.passages.end());
  return texts;
}

struct Planner {
  Planner() { log.versions.push_back({}); }

  /// Plans a run, and logs it as accepted.
  RunPlan run(const LearningData& data, double replay = 1) {
    RunPlan plan = plan_run(data, log, model->tokenizer(), replay);
    log.versions.push_back(
        {{.number = log.versions.size(), .parent = log.current}, {}, 0, plan.new_answers});
    log.trained_on.insert(plan.passages.begin(), plan.passages.end());
    log.current = log.versions.size() - 1;
    log.held_out = plan.held_out;
    return plan;
  }

  std::shared_ptr<const Model> model = keyword_model().load();
  VersionLog log;
};

TEST_CASE_FIXTURE(Planner, "nothing about a passage of dev or test is trained on") {
  const RunPlan plan = run({answers_about(0, 10),
                            {answers_about(5, 10, "old")},
                            {answers_about(0, 6)},
                            {answers_about(9, 5)}},
                           100);
  CHECK(passages_in(plan.sets) == std::set<std::string>{"soil 6", "soil 7", "soil 8", "soil 14"});
  CHECK(plan.new_answers.size() == 3);
  CHECK(plan.held_out.empty());
}

TEST_CASE_FIXTURE(Planner, "new answers are trained on whole, beside as many older ones") {
  const std::vector dev{answers_about(9000, 3)};
  run({answers_about(0, 50), {}, dev});
  const RunPlan plan = run({answers_about(0, 60), {answers_about(1000, 2000)}, dev}, 2);
  REQUIRE(plan.sets.size() == 3);
  CHECK(plan.sets[0].questions.front().id == "q50");
  CHECK(plan.sets[0].questions.size() == 10);
  CHECK(plan.weights[0] == 1);
  const auto older =
      static_cast<double>(plan.sets[1].questions.size() + plan.sets[2].questions.size());
  CHECK(older < 100);
  CHECK(older * plan.weights[1] == doctest::Approx(20));
  CHECK(run({answers_about(0, 60), {}, dev}).sets.empty());

  log.current = 1;
  CHECK(run({answers_about(0, 60), {}, dev}, 0).new_answers.size() == 10);
}

TEST_CASE_FIXTURE(Planner,
                  "with no dev set, a fifth of the passages is held out and never trained on") {
  check_error(ErrorCode::invalid_argument, {"two passages"}, [&] { run({answers_about(0, 1)}); });
  std::set<std::string> trained;
  for (const std::size_t count : {2, 10, 11, 50, 200}) {
    // Passages that were only replayed must not be held out either.
    const RunPlan plan = run({answers_about(0, count), {answers_about(20, 5, "old")}}, 100);
    trained.merge(passages_in(plan.sets));
    const std::set<std::string> dev = passages_in(plan.dev);
    CHECK(dev.size() == std::max<std::size_t>(count / 5, 1));
    CHECK(trained.size() + dev.size() == (count < 20 ? count + 5 : count));
    for (const std::string& text : dev) CHECK(!trained.contains(text));
  }
  CHECK(run({answers_about(0, 200), {}, {answers_about(900, 1)}}).new_answers.size() == 40);
  CHECK(log.held_out.empty());
}

TEST_CASE_FIXTURE(Planner, "dialogues stay whole, and a question with no tokens is left out") {
  ReadingSet answers = answers_about(0, 4);
  answers.questions[1].passage = 0;
  answers.questions[1].turn = 1;
  answers.questions[3].text = "\u200B";
  ReadingSet older = answers_about(20, 2);
  older.questions[0].text = "\u200B";
  older.questions[1].places.clear();
  const RunPlan plan = run({answers, {older}, {answers_about(9, 1)}});
  REQUIRE(plan.sets.size() == 2);
  CHECK(plan.sets[0].passages == std::vector<std::string>{"soil 2"});
  CHECK(plan.sets[1].format == ReadingFormat::quac);
  CHECK(plan.sets[1].history(1).front().answer == "soil");
}

TEST_CASE("withheld text is found under other spacing, in part, and inside a longer text") {
  const std::string passage = "one two three four five six seven eight nine ten";
  const std::vector<ReadingSet> sets{{{passage, "a short one"}, {}}};
  const Withheld withheld(sets);
  CHECK(withheld.covers("\uFEFFa  short\r\none\n"));
  CHECK(withheld.covers(passage.substr(4)));
  CHECK(withheld.covers("Before it. " + passage + " And after."));
  CHECK(!withheld.covers("zero " + passage.substr(4)));
  CHECK(!withheld.covers("one two"));
  CHECK(!withheld.covers(""));
}

TEST_CASE_FIXTURE(Planner, "a passage that test has does not judge a model") {
  const RunPlan plan = run({answers_about(0, 1), {}, {answers_about(5, 2)}, {answers_about(6, 2)}});
  CHECK(passages_in(plan.dev) == std::set<std::string>{"soil 5"});
}

TEST_CASE_FIXTURE(Planner, "the log of versions reads back, or is refused if it was damaged") {
  run({answers_about(0, 10)});
  log.versions.back().dev_after = 100.0 / 3;
  const TempDirectory folder;
  const std::filesystem::path file = folder.path() / "versions.json";
  log.write(file);
  const auto check_same = [&](const VersionLog& found) {
    CHECK(found.learnt() == log.learnt());
    CHECK(found.held_out == log.held_out);
    CHECK(found.versions.back().dev_after == log.versions.back().dev_after);
  };
  check_same(VersionLog::read(file));
  const std::string bytes(map_file(file).view);
  std::mt19937 random(4);
  int refused = 0;
  for (int i = 0; i < 300; ++i) {
    try {
      check_same(VersionLog::read(folder.write("other.json", mutate(bytes, random))));
    } catch (const Error& error) {
      check_mentions(error.what(), {"other.json"});
      ++refused;
    }
  }
  CHECK(refused > 200);
}

}  // namespace
}  // namespace askwell::test::run_plan_suite
