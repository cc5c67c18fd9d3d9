#include "askwell/eval/faq.hpp"

#include <fmt/ranges.h>

#include <set>

#include "askwell/faq/training.hpp"
#include "askwell/formats/faq_files.hpp"
#include "askwell/formats/faq_report_page.hpp"
#include "askwell/support/hash.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::faq_suite {
namespace {

const FaqData& bank() {
  static const FaqData data{{
      {"lost_card",
       "Freeze it in the app.",
       {"I lost my card", "my card was stolen", "someone took my lost card"},
       {{"team", "cards"}},
       {{"Order another", "new_pin"}}},
      {"new_pin",
       "Use any cash machine.",
       {"how do I change my pin", "I forgot my pin", "reset the pin number"}},
      {"transfer",
       "Two working days.",
       {"how long does a transfer take", "when will my transfer arrive", "transfer is slow"}},
  }};
  return data;
}

/// Few units and no search keep the sanitized runs short.
FaqRecipe recipe(Vectoriser vectoriser = Vectoriser::tfidf,
                 Classifier classifier = Classifier::svm) {
  return {
      .vectoriser = vectoriser, .classifier = classifier, .hyperparameters = {.hidden_units = 16}};
}

/// One wording an entry, so that there are no folds to train.
FaqData two_entries() {
  return {{{"lost", "Freeze it in the app.", {"I lost my card"}},
           {"arrival", "It takes five days.", {"When will my card arrive?"}}}};
}

const std::shared_ptr<const Model>& encoder() {
  static const auto model = TinyModel({.hidden = 24, .intermediate = 16, .layers = 1}).load();
  return model;
}

FaqResources resources(std::size_t threads = 2) {
  return {use_encoder(encoder()), {.threads = threads}};
}

std::string first(const FaqModel& model, std::string_view question) {
  return Faq(model).ask(question).candidates.front().entry->label;
}

std::string saved(const FaqModel& model) {
  const TempDirectory folder;
  model.save(folder.path() / "faq.akw");
  return std::string(map_file(folder.path() / "faq.akw").view);
}

FaqModel loaded(std::string_view bytes, const std::shared_ptr<const Model>& with = encoder()) {
  const TempDirectory folder;
  return FaqModel::load(folder.write("faq.akw", bytes), use_encoder(with));
}

TEST_CASE("every vectoriser works with every classifier, and is the same after saving") {
  for (const std::string_view vectoriser : kVectoriserNames.names) {
    for (const std::string_view classifier : kClassifierNames.names) {
      INFO(fmt::format("{} with {}", vectoriser, classifier));
      const FaqModel model =
          train_faq(two_entries(),
                    recipe(kVectoriserNames.parse(vectoriser), kClassifierNames.parse(classifier)),
                    resources());
      CHECK(first(model, "i lost my card!") == "lost");
      CHECK(first(model, "when will my card arrive") == "arrival");
      const FaqModel again = loaded(saved(model));
      CHECK(again.data() == model.data());
      CHECK(Faq(again).ask("lost it").confidence == Faq(model).ask("lost it").confidence);
      CHECK((saved(again) == saved(model)));
    }
  }
}

TEST_CASE("new wordings are answered, and a batch gives what single questions do") {
  Faq faq(train_faq(bank(), recipe(Vectoriser::tfidf, Classifier::mlp)));
  const std::vector<std::string_view> questions = {"stolen card", "forgot pin",
                                                   "my transfer is taking long"};
  const std::vector<FaqAnswer> answers = faq.ask(questions);
  for (std::size_t i = 0; i < questions.size(); ++i) {
    REQUIRE(answers[i].entry() != nullptr);
    CHECK(*answers[i].entry() == bank().entries[i]);
    CHECK(answers[i].confidence == faq.ask(questions[i]).confidence);
    CHECK(answers[i].candidates[0].score + answers[i].candidates[1].score +
              answers[i].candidates[2].score ==
          doctest::Approx(1));
  }
}

TEST_CASE("two entries on banking reject otters, and a rejection keeps its reason and candidates") {
  Faq faq(train_faq(two_entries(), recipe(Vectoriser::tfidf, Classifier::mlp)));
  for (const auto& [question, reason] : {std::pair{"do otters migrate", FaqReason::out_of_domain},
                                         {"thanks", FaqReason::not_a_question},
                                         {"?!", FaqReason::not_a_question},
                                         {"card thing?", FaqReason::ambiguous}}) {
    const FaqAnswer answer = Faq(faq.model(), {.threshold = 0.6F}).ask(question);
    CHECK(answer.entry() == nullptr);
    CHECK(answer.reason == reason);
    CHECK(answer.candidates.size() == 2);
  }
  CHECK(faq.ask("do otters migrate").entry() == nullptr);
  CHECK(Faq(faq.model(), {.threshold = 0}).ask("do otters migrate").entry() != nullptr);
}

TEST_CASE("a question listed under two entries is ambiguous, with both") {
  FaqData data = bank();
  data.entries[2].questions.emplace_back("i forgot my PIN");
  const FaqAnswer answer = Faq(train_faq(data, recipe()), {.top = 1}).ask("I forgot my pin");
  CHECK(answer.reason == FaqReason::ambiguous);
  REQUIRE(answer.candidates.size() == 2);
  CHECK(std::set{answer.candidates[0].entry->label, answer.candidates[1].entry->label} ==
        std::set<std::string>{"new_pin", "transfer"});
}

TEST_CASE("out-of-scope examples reject what is like them, and nothing else") {
  FaqData data = bank();
  CHECK(Faq(train_faq(data, recipe())).ask("I lost my library card").entry() != nullptr);
  data.out_of_scope = {"I lost my library card", "lost library books"};
  Faq faq(train_faq(data, recipe()));
  CHECK(faq.ask("i have lost my library card").entry() == nullptr);
  CHECK(faq.ask("I lost my card").entry() != nullptr);
}

TEST_CASE("answers and labels help, and a lone or outnumbered entry is found") {
  CHECK(first(train_faq(two_entries(), recipe()), "freeze") == "lost");
  CHECK(first(train_faq({{{"a", "Alone.", {"only one"}}}}, recipe()), "only one") == "a");
  FaqData data{
      {{"ParkingRules", "", {}}, {"rare", "", {"where is my refund"}}, {"common", "", {}}}};
  for (int i = 0; i < 60; ++i)
    data.entries[2].questions.push_back(fmt::format("where is my order {}", i));
  for (const Classifier classifier : {Classifier::svm, Classifier::knn}) {
    const FaqModel model = train_faq(data, recipe(Vectoriser::tfidf, classifier));
    CHECK(first(model, "where is the refund") == "rare");
    CHECK(first(model, "parking") == "ParkingRules");
  }
}

TEST_CASE("a seed fixes the model on any number of threads") {
  FaqRecipe chosen = recipe(Vectoriser::hybrid);
  chosen.search = true;
  const std::string bytes = saved(train_faq(bank(), chosen, resources(1)));
  CHECK((saved(train_faq(bank(), chosen, resources(3))) == bytes));
}

TEST_CASE("a search leaves a hyperparameter that cross-validates badly") {
  FaqRecipe poor = recipe(Vectoriser::bag_of_words, Classifier::knn);
  poor.hyperparameters.neighbours = 1000;
  FaqData data{{{"a", "", {}}, {"b", "", {}}}};
  for (int i = 0; i < 40; ++i) {
    data.entries[0].questions.push_back(fmt::format("x x y y z z v v w w big{} own{}", i / 2, i));
    if (i < 6)
      data.entries[1].questions.push_back(
          fmt::format("x x y y z z v v w w small{} mine{}", i / 3, i));
  }
  const double searched =
      compare_faq(data, {{Vectoriser::bag_of_words}, {Classifier::knn}, true}).front().accuracy;
  poor.search = true;
  const FaqModel model = train_faq(data, poor);
  CHECK(model.recipe().hyperparameters.neighbours < 1000);
  CHECK(searched > 95);
}

TEST_CASE("the threshold changes without retraining, and outlasts saving and updates") {
  const FaqModel model = train_faq(bank(), recipe());
  CHECK((model.threshold() >= 0.1F && model.threshold() <= 0.5F));
  const FaqModel strict = loaded(saved(model.with_threshold(1)));
  CHECK(Faq(strict).ask("stolen card").entry() == nullptr);
  CHECK(update_faq(strict, two_entries()).threshold() == 1);
  CHECK(strict.with_threshold({}).threshold() == model.threshold());
}

TEST_CASE("an update embeds only new texts, and equals training afresh") {
  const FaqModel model = loaded(saved(train_faq(bank(), recipe(Vectoriser::hybrid), resources())));
  const FaqData changes{
      {{"fees", "", {"what are the fees"}}, {"new_pin", "Call us.", {"my card was stolen"}}},
      {"transfer is slow"}};
  const FaqData data = changed(model.data(), changes, std::vector<std::string>{"transfer"});
  CHECK(data.entries.size() == 3);
  CHECK(data.entries[0].questions.size() == 2);
  CHECK(data.entries[1].questions.size() == 4);
  CHECK(data.entries[1].answer == "Call us.");
  const FaqModel updated = update_faq(model, data);
  CHECK(updated.summary().embedded == 3);  // The new wording, its label, and the new answer.
  CHECK((saved(updated) == saved(train_faq(data, recipe(Vectoriser::hybrid), resources()))));
}

FaqData table(std::string_view rows) {
  const TempDirectory folder;
  const std::filesystem::path file = folder.write("faq.csv", rows);
  return read_faq({&file, 1}).data;
}

/// Each entry as "label=answer:wording,wording".
std::string after(std::string_view before, std::string_view changes,
                  const std::vector<std::string>& remove = {}) {
  std::string shown;
  for (const FaqEntry& entry :
       changed(table(before), changes.empty() ? FaqData() : table(changes), remove).entries) {
    shown += fmt::format("{}={}:{} ", entry.label, entry.answer, fmt::join(entry.questions, ","));
  }
  return std::string(trim(shown));
}

TEST_CASE("without labels, a row changes the answer of its own question alone") {
  const std::string_view faq = "q,a\nShip?,Yes\nPay?,Yes\nFee?,5";
  CHECK(after(faq, "q,a\nShip?,No") == "Pay?=Yes:Pay? Fee?=5:Fee? Ship?=No:Ship?");
  CHECK(after(faq, "q,a\nShip?,No\nPay?,Yes") == "Pay?=Yes:Pay? Fee?=5:Fee? Ship?=No:Ship?");
  CHECK(after(faq, "q,a\nPay?,No\nShip?,No") == "Ship?=No:Pay?,Ship? Fee?=5:Fee?");
  CHECK(after(faq, "q,a\nCost?,5") == "Ship?=Yes:Ship?,Pay? Fee?=5:Fee?,Cost?");
  CHECK(after(faq, "q,a\nFee?,9\nCost?,5") == "Ship?=Yes:Ship?,Pay? Cost?=5:Cost? Fee?=9:Fee?");
  CHECK(after(faq, "q,a\nFee?,out_of_scope") == "Ship?=Yes:Ship?,Pay?");
  CHECK(after(faq, "", {"Ship?"}) == "Pay?=Yes:Pay? Fee?=5:Fee?");
  CHECK(after(faq, "", {"Yes", "fee?"}).empty());
  check_error(ErrorCode::not_found, {"nope"}, [&] { return after(faq, "", {"nope"}); });
}

TEST_CASE("a label is trusted across files, and a category is not") {
  CHECK(after("q,a,label\nPay?,Card,bill", "a,label\nCash,bill") == "bill=Cash:Pay?");
  const std::string_view faq = "q,a,category\nPay?,Card,bill";
  CHECK(after(faq, "q,a,category\nInvoice?,Online,bill") ==
        "bill=Card:Pay? bill (2)=Online:Invoice?");
  CHECK(after(faq, "q,a,category\nPay?,Cash,bill") == "bill=Cash:Pay?");

  const FaqData without = changed(bank(), {}, std::vector<std::string>{"new_pin"});
  CHECK(without.entries[0].follow_ups[0].label.empty());
  const FaqDifferences found = differences(bank(), without);
  CHECK(fmt::format("{} {} {}", found.added, found.changed, found.removed) ==
        R"([] ["lost_card"] ["new_pin"])");
}

TEST_CASE("an entry that is only a follow-up is kept, and never answers") {
  FaqData data = two_entries();
  data.entries.push_back(
      {.label = "close", .answer = "Closed.", .questions = {"yes"}, .follow_up_only = true});
  for (const std::string_view classifier : kClassifierNames.names) {
    Faq faq(loaded(saved(train_faq(
                data, recipe(Vectoriser::bag_of_words, kClassifierNames.parse(classifier))))),
            {.top = 9});
    CHECK(faq.model().data() == data);
    CHECK(faq.ask("yes").entry() == nullptr);
    CHECK(faq.ask("yes").candidates.size() == data.entries.size() - 1);
  }
}

TEST_CASE("compare runs the grid, best first") {
  const auto table =
      compare_faq(bank(), {.classifiers = {Classifier::svm, Classifier::knn}}, resources());
  REQUIRE(table.size() == 10);
  CHECK(table.front().held_out == 9);
  CHECK(table.front().accuracy == 100);
  CHECK(std::ranges::is_sorted(table, std::greater(), &FaqComparison::accuracy));
  CHECK(compare_faq(two_entries(), {{Vectoriser::tfidf}, {Classifier::svm}}).front().held_out == 2);
}

TEST_CASE("bad data, options and questions are refused") {
  const auto refuses = [](const FaqData& data, ErrorCode code, std::string_view cause,
                          const FaqRecipe& chosen = recipe()) {
    check_error(code, {cause}, [&] { return train_faq(data, chosen); });
  };
  refuses({{}, {"only this"}}, ErrorCode::invalid_argument, "no entries");
  refuses({{{"a", "", {"x"}}, {"a", "", {"y"}}}}, ErrorCode::invalid_argument,
          "entry 2: the label 'a' is used twice");
  refuses({{{"a", "", {"x\xff"}}}}, ErrorCode::invalid_text, "entry 1");
  refuses({{{"a", "", {std::string(70'000, 'x')}}}}, ErrorCode::limit_exceeded,
          "max_question_bytes");
  refuses(bank(), ErrorCode::invalid_argument, "dropout", {.hyperparameters = {.dropout = 1}});
  check_error(ErrorCode::limit_exceeded, {"max_faq_entries"},
              [] { return train_faq(bank(), recipe(), {.limits = {.max_faq_entries = 2}}); });
  Faq faq(train_faq(two_entries(), recipe()));
  check_error(ErrorCode::invalid_argument, {"empty"}, [&] { return faq.ask(" "); });
  check_error(ErrorCode::invalid_text, {"question 2"},
              [&] { return faq.ask(std::vector<std::string_view>{"a", "\xff"}); });
  Cancellation cancellation;
  cancellation.cancel();
  check_error(ErrorCode::cancelled, {"cancelled"},
              [&] { return train_faq(bank(), recipe(), {.cancellation = &cancellation}); });
}

TEST_CASE("a damaged file, a newer one, or another encoder is refused") {
  const std::string bytes =
      saved(train_faq(two_entries(), recipe(Vectoriser::embedding), resources()));
  check_error(ErrorCode::bad_file, {"faq.akw", "not a FAQ model"},
              [] { return loaded("question,answer\n"); });
  check_error(ErrorCode::bad_file, {"truncated"},
              [&] { return loaded(bytes.substr(0, bytes.size() - 1)); });
  check_error(ErrorCode::bad_file, {"checksum"},
              [&] { return loaded(std::string(bytes).replace(99, 1, "\x7f")); });
  check_error(ErrorCode::unsupported, {"version is 9"},
              [&] { return loaded(std::string(bytes).replace(8, 1, "\x09")); });
  check_error(ErrorCode::invalid_argument, {"not that encoder"},
              [&] { return loaded(bytes, keyword_model().load()); });
}

TEST_CASE("a file altered to match its checksum works or is refused") {
  std::mt19937 random(1);
  int refused = 0;
  for (const std::string_view classifier : kClassifierNames.names) {
    const Vectoriser vectoriser =
        classifier == "knn" ? Vectoriser::embedding : Vectoriser::bag_of_words;
    const std::string bytes = saved(train_faq(
        two_entries(), recipe(vectoriser, kClassifierNames.parse(classifier)), resources()));
    for (int round = 0; round < 150; ++round) {
      // Mostly the start, where the sizes are.
      const std::size_t split = round % 2 == 0 ? 800 : bytes.size();
      const std::string body = mutate(bytes.substr(32, split - 32), random) + bytes.substr(split);
      const std::array<std::uint64_t, 2> seal = {body.size(), hash_bytes(body)};
      try {
        const FaqModel model =
            loaded(bytes.substr(0, 16) +
                   std::string(reinterpret_cast<const char*>(seal.data()), 16) + body);
        REQUIRE(Faq(model, {.session = {.threads = 1}}).ask("lost card").confidence <= 1);
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  CHECK((refused > 200 && refused < 600));
}

TEST_CASE("files of format 1 open whole, and answer as they did") {
  for (const std::string_view classifier : kClassifierNames.names) {
    const FaqModel model =
        FaqModel::load(fmt::format("{}/faq-format-1-{}.akw", ASKWELL_TEST_DATA, classifier));
    CHECK(model.data().entries.size() == 2);
    CHECK(model.data().out_of_scope == std::vector<std::string>{"lost dog"});
    const FaqAnswer answer = Faq(model).ask("I lost my card");
    REQUIRE(answer.entry() != nullptr);
    CHECK(*answer.entry() ==
          FaqEntry{"lost", "Freeze it.", {"I lost my card"}, {{"team", "cards"}}});
  }
}

TEST_CASE("the report's figures are those worked out by hand") {
  const FaqEntry a{"a<script>", ""};
  const FaqEntry b{"b", ""};
  const auto outcome = [](const FaqEntry* expected, const FaqEntry& predicted, float confidence) {
    return FaqOutcome{expected, {FaqReason::answered, confidence, false, {{&predicted, 1}}}};
  };
  const FaqReport report =
      summarise(std::vector{outcome(&a, a, 0.9F), outcome(&a, b, 0.7F), outcome(&b, b, 0.3F),
                            outcome(nullptr, a, 0.7F), outcome(nullptr, b, 0.1F)},
                0.5F);
  CHECK(report.accuracy == doctest::Approx(200.0 / 3));
  CHECK(report.macro_f1 == doctest::Approx(200.0 / 3));
  CHECK(report.entries[0].precision == 100);
  CHECK(report.entries[0].recall == 50);
  CHECK(report.confusions.size() == 1);
  CHECK(report.confusions[0].predicted == "b");
  CHECK(*report.auroc == doctest::Approx(4.5 / 6));
  CHECK(report.calibration_error == doctest::Approx((0.1 + 1.4 + 0.7 + 0.1) / 5));
  CHECK(report.at_threshold.answered_correctly == doctest::Approx(100.0 / 3));
  CHECK(report.at_threshold.answered_wrongly == 40);
  CHECK(report.at_threshold.rejected_out_of_scope == 50);
  CHECK(report.curve.front().answered_wrongly == 60);
  CHECK(report.curve.back().answered_correctly == 0);

  const std::string page = faq_report_page(report);
  check_mentions(page, {"<svg", "a&#60;script&#62;", "66.7%"});
  CHECK(page.find("<script") == std::string::npos);
}

TEST_CASE("evaluation matches entries by label or by answer, and counts the rest out of scope") {
  Faq faq(train_faq(bank(), recipe()));
  const FaqReport report = evaluate(faq, {{{"new_pin", "", {"forgot pin"}},
                                           {"stolen card",
                                            "Freeze it in the app.",
                                            {"stolen card"},
                                            {},
                                            {},
                                            LabelSource::first_question},
                                           {"fees", "", {"what are the fees"}}},
                                          {"do otters migrate"}});
  CHECK((report.in_scope == 2 && report.out_of_scope == 2));
  CHECK(report.accuracy == 100);
  CHECK(report.unknown_labels == std::vector<std::string>{"fees"});
}

}  // namespace
}  // namespace askwell::test::faq_suite
