// A large FAQ answers from a question's words alone when they leave no doubt.

#include "askwell/faq/faq.hpp"
#include "askwell/faq/training.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::first_stage_suite {
namespace {

FaqResources resources() {
  static const auto model = topic_model().load();
  return {use_encoder(model)};
}

/// The encoder knows each entry's last word, and no other.
FaqData numbered(std::size_t wordings) {
  FaqData data;
  for (const char* words : {"late trains", "sore teeth", "dry soil"}) {
    FaqEntry& entry = data.entries.emplace_back(FaqEntry{words, "See there."});
    for (std::size_t i = 0; i < wordings; ++i)
      entry.questions.push_back(fmt::format("{} {}", words, i));
  }
  return data;
}

const FaqRecipe kQuick{.classifier = Classifier::knn};

std::string version_and_reload(FaqModel& model) {
  const TempDirectory folder;
  model.save(folder.path() / "faq.akw");
  model = FaqModel::load(folder.path() / "faq.akw", resources().encoder);
  return std::to_string(map_file(folder.path() / "faq.akw").view[8]);
}

TEST_CASE("the first stage answers what it is sure of, and leaves the rest to the encoder") {
  FaqModel model = train_faq(numbered(170), kQuick, resources());
  const std::vector<std::string_view> questions = {"late trains 7", "otters", "trains or teeth",
                                                   "dry soil 12"};
  const std::vector<FaqAnswer> before = Faq(model).ask(questions);
  CHECK(version_and_reload(model) == "3");
  Faq staged(model);
  Faq encoding(model, {.always_encode = true});
  for (std::size_t i = 0; i < questions.size(); ++i) {
    INFO(questions[i]);
    const FaqAnswer answer = staged.ask(questions[i]);
    const FaqAnswer encoded = encoding.ask(questions[i]);
    CHECK(answer.confidence == before[i].confidence);
    CHECK(answer.reason == encoded.reason);
    CHECK(answer.candidates[0].entry == encoded.candidates[0].entry);
    CHECK((answer.confidence != encoded.confidence) == (i % 3 == 0));
  }
  CHECK(Faq(model, {.threshold = 0.6F}).ask(questions[0]).confidence ==
        encoding.ask(questions[0]).confidence);
}

TEST_CASE("the first stage does not repeat a mistake that was corrected") {
  FaqData data = numbered(170);
  data.entries[2].questions.emplace_back("late trains 1 2");
  data.out_of_scope = {"sore teeth 1 2"};
  const FaqModel model = train_faq(data, kQuick, resources());
  Faq staged(model);
  Faq encoding(model, {.always_encode = true});
  for (const char* question : {"late trains 1 2", "sore teeth 1 2"}) {
    const FaqAnswer answer = staged.ask(question);
    const bool as_corrected = answer.entry() == &model.data().entries[2];
    CHECK((as_corrected || answer.confidence == encoding.ask(question).confidence));
  }
}

TEST_CASE("a file of format 3 opens whole, and answers as it did") {
  const FaqModel model = FaqModel::load(ASKWELL_TEST_DATA "/faq-format-3.akw", resources().encoder);
  CHECK(model.data().entries == numbered(170).entries);
  const FaqAnswer answer = Faq(model).ask("late trains 7");
  CHECK(answer.entry() == model.data().entries.data());
  CHECK(answer.confidence != Faq(model, {.always_encode = true}).ask("late trains 7").confidence);
}

TEST_CASE("a FAQ with little to hold out has no first stage") {
  FaqModel model = train_faq(numbered(20), kQuick, resources());
  CHECK(version_and_reload(model) == "1");
}

}  // namespace
}  // namespace askwell::test::first_stage_suite
