// The parts of training that need no libtorch.

#include "train/lessons.hpp"

#include <set>

#include "askwell/formats/reading_files.hpp"
#include "support/helpers.hpp"
#include "support/toy_dialogues.hpp"
#include "train/dev_sets.hpp"

namespace askwell::train {
namespace {

TEST_CASE("a target is the answer's token, or the null span in a window without it") {
  const auto model = test::toy_model().load();
  const Tokenizer& tokenizer = model->tokenizer();
  const InputWriter writer(*model, {.window = 16, .no_answer = NoAnswer::null_span}, true);
  std::mt19937 random(1);
  ReadingSet set;
  for (std::size_t i = 0; i < 60; ++i) {
    std::string& passage = set.passages.emplace_back();
    const std::size_t words = 1 + random() % 50;
    const std::size_t at = random() % words;
    for (std::size_t word = 0; word < words; ++word) passage += word == at ? "blue " : "soil ";
    set.questions.push_back({.id = "q",
                             .text = "colour ?",
                             .passage = i,
                             .references = {"blue"},
                             .places = {{5 * at, 5 * at + 4}},
                             .affirmation = Affirmation::yes});
  }
  const Lessons lessons({&set, 1}, std::vector{2.5}, writer, 0);
  REQUIRE(lessons.size() == 150);
  std::size_t without = 0;
  for (const Pass& pass : lessons.passes(0, lessons.size(), 40)) {
    CHECK(pass.batch.rows().size() <= 40);
    for (std::size_t i = 0; i < pass.targets.size(); ++i) {
      const auto rows = pass.batch.rows().subspan(pass.batch.first_row(i), pass.batch.length(i));
      const bool present = std::ranges::count(rows, tokenizer.find("blue"), &Batch::Row::id) != 0;
      const ReaderTarget::Span span = pass.targets[i].spans.at(0);
      CHECK(span.start_row == span.end_row);
      CHECK(tokenizer.text(pass.batch.rows()[span.start_row].id) == (present ? "blue" : "[CLS]"));
      CHECK(pass.targets[i].affirmation.has_value() == present);
      without += present ? 0 : 1;
    }
  }
  CHECK((without > 10 && without < 60));
}

TEST_CASE("a follow-up about a scene trains with its history") {
  const auto model = test::toy_model().load();
  const InputWriter writer(*model, {.no_answer = NoAnswer::null_span}, true);
  const ReadingSet set{{"blue"},
                       {{"a", "soil ?", 0, {}}, {"b", "colour ?", 0, {}, {}, 1}},
                       ReadingFormat::friendsqa};
  const Lessons lessons({&set, 1}, std::vector{20.0}, writer, 0);
  std::ptrdiff_t first_questions = 0;
  for (const Pass& pass : lessons.passes(0, lessons.size(), 40)) {
    first_questions +=
        std::ranges::count(pass.batch.rows(), model->tokenizer().find("soil"), &Batch::Row::id);
  }
  CHECK(first_questions >= 40);
}

TEST_CASE("holding out keeps dialogues whole, and no passage is on both sides") {
  ReadingSet set = parse_reading_set(test::toy_dialogues(100, 1));
  for (std::size_t i = 0; i < 50; ++i) set.passages[i] = set.passages[i + 50];
  const ReadingSet held = hold_out(set, 0.2, 0);
  CHECK(held.passages.size() == 20);
  CHECK(held.questions.size() + set.questions.size() == 400);
  const std::set<std::string> kept(set.passages.begin(), set.passages.end());
  for (std::size_t i = 0; i < held.questions.size(); ++i) {
    CHECK((held.questions[i].turn == i % 4 && held.questions[i].passage == i / 4));
    CHECK_FALSE(kept.contains(held.passages[i / 4]));
  }
}

TEST_CASE("calibration puts the threshold between the right answers and the wrong ones") {
  // "maybe" beats the null span by 3, and "40" with "$" by 11.
  Reader reader(test::keyword_model().load(), {.no_answer = NoAnswer::null_span});
  const ReadingSet dev{{"maybe", "$40"}, {{"a", "?", 0, {}}, {"b", "?", 1, {"$40"}}}};
  const DevResult result = score_dev(reader, {&dev, 1});
  CHECK((result.calibration.margin > 3 && result.calibration.margin < 11));
  CHECK(result.f1 == doctest::Approx(100));

  const ReadingSet easy{{"$40"}, {{"b", "?", 0, {"$40"}}}};
  CHECK(score_dev(reader, {&easy, 1}).calibration.margin == 0);
}

}  // namespace
}  // namespace askwell::train
