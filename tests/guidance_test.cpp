#include "askwell/learn/guidance.hpp"

#include <set>

#include "askwell/eval/data_statistics.hpp"
#include "support/c_helpers.hpp"

namespace askwell::test::guidance_suite {
namespace {

using enum QuestionType;

constexpr std::array<SpanScore, kQuestionWords> kPublishedDev{{{.3490, .5053},
                                                               {.5894, .6915},
                                                               {.4361, .5900},
                                                               {.4802, .5326},
                                                               {.1975, .3784},
                                                               {.3013, .4026}}};
constexpr std::array kPublishedWeights{10.95, 7.49, 9.38, 9.49, 14.14, 12.56};

TEST_CASE("types are drawn by the published weights") {
  Guidance guidance(1);
  guidance.add_passage(1);
  for (std::size_t type = 0; type < kQuestionWords; ++type)
    guidance.set_dev_score(static_cast<QuestionType>(type), kPublishedDev[type]);
  constexpr int kDraws = 64'000;
  std::array<double, kQuestionWords> drawn{};
  for (int i = 0; i < kDraws; ++i)
    ++drawn.at(static_cast<std::size_t>(guidance.next().value().type));
  const double total = std::accumulate(kPublishedWeights.begin(), kPublishedWeights.end(), 0.0);
  for (std::size_t type = 0; type < kQuestionWords; ++type) {
    CHECK(std::abs(guidance.weights()[type] - kPublishedWeights[type]) < 0.006);
    CHECK(std::abs(drawn[type] / kDraws - kPublishedWeights[type] / total) < 0.006);
  }

  guidance.count_annotations(1, why, 3);
  guidance.count_annotations(1, other);
  CHECK(guidance.weights()[4] == doctest::Approx(1 + 13.14 * std::exp(-0.75)).epsilon(0.001));
  CHECK(guidance.weights()[0] == doctest::Approx(10.95).epsilon(0.001));
}

TEST_CASE("after any changes, the passages drawn are exactly the least annotated") {
  std::mt19937 random(5);
  Guidance guidance(2);
  std::map<std::uint64_t, std::size_t> counts;
  CHECK(!guidance.next());
  for (int step = 0; step < 600; ++step) {
    const std::uint64_t id = random() % 6;
    if (const auto action = random() % 5; action == 0) {
      guidance.remove_passage(id);
      counts.erase(id);
    } else if (action <= 2) {
      guidance.add_passage(id);
      counts.try_emplace(id);
    } else {
      guidance.count_annotations(id, what);
      if (counts.contains(id)) ++counts[id];
    }
    REQUIRE(guidance.passages() == counts.size());
    const std::uint64_t skip = random() % 12;
    std::map<std::size_t, std::set<std::uint64_t>> by_count;
    for (const auto& [passage, count] : counts) {
      if (passage != skip || counts.size() == 1) by_count[count].insert(passage);
    }
    if (counts.empty()) continue;
    std::set<std::uint64_t> drawn;
    for (int i = 0; i < 120; ++i) drawn.insert(guidance.next(skip).value().passage);
    REQUIRE(drawn == by_count.begin()->second);
  }
}

TEST_CASE("a question's type is that of its first question word") {
  CHECK(question_type("WHAT's that?") == what);
  CHECK(question_type("whats that") == what);
  CHECK(question_type("In which year?") == what);
  CHECK(question_type("To whom, and why?") == who);
  CHECK(question_type("Who’s there") == who);
  CHECK(question_type("Is the whole show somewhat slow?") == other);
  CHECK(question_type("") == other);
  CHECK(may_be_of_type("When it rains, why is it shut?", why));
  CHECK(!may_be_of_type("When it rains, why is it shut?", how));
}

TEST_CASE("a data set's statistics") {
  ReadingSet data{{"Rye keeps for two weeks."}, {}};
  data.questions = {
      {.id = "a", .text = "How long\ndoes  it keep?", .references = {"two weeks"}},
      {.id = "b", .text = "Rye?", .references = {"Rye"}, .affirmation = Affirmation::neither},
      {.id = "c",
       .text = "Does it?",
       .references = {"keeps"},
       .turn = 1,
       .affirmation = Affirmation::yes,
       .wording = "It keeps well."},
      {.id = "d", .text = "Why?", .references = {}, .turn = 2}};
  const DataStatistics found = describe_data(data);
  CHECK(found.dialogues == 1);
  CHECK(found.questions_per_dialogue == 3);
  CHECK(found.words_per_question == 2.25);
  CHECK(found.words_per_answer == 2);
  CHECK(found.extractive == doctest::Approx(66.667).epsilon(0.001));
  CHECK(found.yes_no == 25);
  CHECK(found.unanswered == 25);
  CHECK(describe_data({}).words_per_answer == 0);

  CHECK(answer_agreement("for two weeks", "two") == doctest::Approx(0.5));
  CHECK(answer_agreement("", "") == 1);
  CHECK(answer_agreement("the", "") == 0);
}

TEST_CASE("guidance through C") {
  askwell_guidance* guidance = nullptr;
  REQUIRE(askwell_guidance_create(3, &guidance, nullptr) == ASKWELL_OK);
  uint64_t passage = 0;
  int32_t type = -1;
  check_status(ASKWELL_NOT_FOUND, "no passage", [&](askwell_error** error) {
    return askwell_guidance_next(guidance, nullptr, &passage, &type, error);
  });
  for (const uint64_t id : {7, 8, 9, 10}) askwell_guidance_add_passage(guidance, id, nullptr);
  CHECK(askwell_question_type("But why?", 8, &type, nullptr) == ASKWELL_OK);
  CHECK(type == ASKWELL_TYPE_WHY);
  CHECK(askwell_guidance_count_annotations(guidance, 7, type, 1, nullptr) == ASKWELL_OK);
  askwell_guidance_remove_passage(guidance, 8);
  const uint64_t skip = 9;
  CHECK(askwell_guidance_next(guidance, &skip, &passage, &type, nullptr) == ASKWELL_OK);
  CHECK(passage == 10);
  CHECK(askwell_guidance_set_dev_score(guidance, ASKWELL_TYPE_HOW, .3013, .4026, nullptr) ==
        ASKWELL_OK);
  CHECK(askwell_guidance_weight(guidance, ASKWELL_TYPE_HOW) ==
        doctest::Approx(12.56).epsilon(0.001));
  CHECK(askwell_guidance_weight(guidance, -1) == 0);
  check_status(ASKWELL_INVALID_ARGUMENT, "F1 must be from 0 to 1", [&](askwell_error** error) {
    return askwell_guidance_set_dev_score(guidance, ASKWELL_TYPE_HOW, 0, 40, error);
  });
  askwell_guidance_free(guidance);
}

}  // namespace
}  // namespace askwell::test::guidance_suite
