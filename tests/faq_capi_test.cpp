#include <array>
#include <cmath>

#include "support/c_helpers.hpp"

namespace askwell::test::faq_capi_suite {
namespace {

struct TrainedFaq {
  TrainedFaq() {
    const std::string path = folder.write(
        "faq.csv",
        "question,answer,label,team\nI lost my card,Freeze it.,lost,cards\n"
        "card stolen,Freeze it.,lost,cards\nI forgot my pin,Call us.,pin,\nno answer,,,\n");
    const askwell_text file = text(path);
    REQUIRE(askwell_faq_data_read(&file, 1, nullptr, &data, nullptr) == ASKWELL_OK);
    options.size = sizeof options;
    options.vectoriser = ASKWELL_VECTORISER_TFIDF;
    options.classifier = ASKWELL_CLASSIFIER_SVM;
    options.progress = [](void* count, const char*, size_t, size_t) {
      ++*static_cast<int*>(count);
    };
    options.progress_context = &reports;
    REQUIRE(askwell_faq_model_train(data, &options, nullptr, &model, nullptr) == ASKWELL_OK);
    REQUIRE(askwell_faq_create(model, nullptr, &faq, nullptr) == ASKWELL_OK);
  }
  TrainedFaq(const TrainedFaq&) = delete;
  TrainedFaq& operator=(const TrainedFaq&) = delete;
  ~TrainedFaq() {
    askwell_faq_data_free(data);
    askwell_faq_model_free(model);
    askwell_faq_model_free(other);
    askwell_faq_free(faq);
    askwell_faq_answers_free(answers);
  }

  TempDirectory folder;
  int reports = 0;
  askwell_faq_train_options options{};
  askwell_faq_data* data = nullptr;
  askwell_faq_model* model = nullptr;
  askwell_faq_model* other = nullptr;
  askwell_faq* faq = nullptr;
  askwell_faq_answers* answers = nullptr;
};

TEST_CASE_FIXTURE(TrainedFaq, "questions are answered, and answers outlive the model") {
  CHECK(reports > 0);
  check_mentions(askwell_faq_data_warning(data, 0), {"faq.csv: line 5"});
  const std::array questions = {text("lost my card"), text("do otters migrate")};
  REQUIRE(askwell_faq_ask_batch(faq, questions.data(), 2, nullptr, &answers, nullptr) ==
          ASKWELL_OK);
  askwell_faq_model_free(std::exchange(model, nullptr));
  askwell_faq_free(std::exchange(faq, nullptr));

  const askwell_faq_entry& entry = *askwell_faq_answers_get(answers, 0)->entry;
  CHECK(to_string(entry.answer) == "Freeze it.");
  CHECK(to_string(entry.questions[entry.question_count - 1]) == "card stolen");
  CHECK(to_string(entry.metadata[0].second) == "cards");
  const askwell_faq_answer& rejected = *askwell_faq_answers_get(answers, 1);
  CHECK((rejected.entry == nullptr && rejected.reason == ASKWELL_FAQ_OUT_OF_DOMAIN &&
         rejected.candidate_count == 2));
  CHECK(askwell_faq_answers_candidate(answers, 1, 1)->score <= 0.5F);
  CHECK(askwell_faq_answers_candidate(answers, 1, 2) == nullptr);
}

TEST_CASE_FIXTURE(TrainedFaq, "a model is updated, given a threshold, saved and loaded") {
  askwell_faq_data* changes = nullptr;
  const askwell_text question = text("what are the fees");
  const askwell_text removed = text("pin");
  REQUIRE(askwell_faq_data_create(&changes, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_faq_data_add(changes, "fees", 4, "None.", 5, &question, 1, nullptr) ==
          ASKWELL_OK);
  REQUIRE(askwell_faq_model_update(model, changes, &removed, 1, nullptr, nullptr, &other,
                                   nullptr) == ASKWELL_OK);
  askwell_faq_data_free(changes);
  askwell_faq_model_free(model);
  REQUIRE(askwell_faq_model_with_threshold(other, 0.75F, &model, nullptr) == ASKWELL_OK);
  const std::string path = (folder.path() / "faq.akw").string();
  REQUIRE(askwell_faq_model_save(model, path.data(), path.size(), nullptr) == ASKWELL_OK);
  askwell_faq_model_free(other);
  REQUIRE(askwell_faq_model_load(path.data(), path.size(), nullptr, &other, nullptr) == ASKWELL_OK);
  CHECK(askwell_faq_model_get_info(other)->threshold == 0.75F);
  CHECK(to_string(askwell_faq_model_entry(other, 1)->label) == "fees");
  CHECK(askwell_faq_model_entry(other, 2) == nullptr);

  askwell_faq_model_free(model);
  REQUIRE(askwell_faq_model_replace(other, data, nullptr, nullptr, &model, nullptr) == ASKWELL_OK);
  CHECK(to_string(askwell_faq_model_entry(model, 1)->label) == "pin");
}

TEST_CASE_FIXTURE(TrainedFaq, "a model is evaluated and recipes are compared") {
  askwell_faq_report* report = nullptr;
  REQUIRE(askwell_faq_evaluate(faq, data, nullptr, &report, nullptr) == ASKWELL_OK);
  const askwell_faq_scores& scores = *askwell_faq_report_scores(report);
  CHECK((scores.in_scope == 3 && scores.accuracy == 100 && std::isnan(scores.auroc)));
  CHECK(scores.at_threshold->answered_correctly == 100);
  CHECK(askwell_faq_report_entry(report, 1)->f1 == 100);
  CHECK(askwell_faq_report_confusion(report, 0) == nullptr);
  CHECK(askwell_faq_report_curve(report, 100)->threshold == 1);
  const std::string path = (folder.path() / "report.html").string();
  CHECK(askwell_faq_report_save(report, path.data(), path.size(), nullptr) == ASKWELL_OK);
  CHECK(std::filesystem::file_size(path) > 1000);
  askwell_faq_report_free(report);

  askwell_faq_comparison* table = nullptr;
  REQUIRE(askwell_faq_compare(data, 1U << ASKWELL_VECTORISER_BAG_OF_WORDS,
                              1U << ASKWELL_CLASSIFIER_KNN, nullptr, nullptr, &table,
                              nullptr) == ASKWELL_OK);
  CHECK(askwell_faq_comparison_get(table, 0)->classifier == ASKWELL_CLASSIFIER_KNN);
  CHECK(askwell_faq_comparison_get(table, 1) == nullptr);
  askwell_faq_comparison_free(table);
}

TEST_CASE_FIXTURE(TrainedFaq, "null pointers and bad values give a status and a message") {
  check_status(ASKWELL_INVALID_ARGUMENT, "`data` is null", [&](auto error) {
    return askwell_faq_model_train(nullptr, &options, nullptr, &other, error);
  });
  check_status(ASKWELL_INVALID_ARGUMENT, "`question` is null", [&](auto error) {
    return askwell_faq_ask(faq, nullptr, 1, nullptr, &answers, error);
  });
  check_status(ASKWELL_INVALID_ARGUMENT, "threshold", [&](auto error) {
    return askwell_faq_model_with_threshold(model, NAN, &other, error);
  });
  check_status(ASKWELL_NOT_FOUND, "/no/such", [&](auto error) {
    return askwell_faq_model_load("/no/such", 8, nullptr, &other, error);
  });
  options.classifier = 4;
  check_status(ASKWELL_INVALID_ARGUMENT, "classifier", [&](auto error) {
    return askwell_faq_model_train(data, &options, nullptr, &other, error);
  });
  CHECK(askwell_faq_model_get_info(nullptr) == nullptr);
  CHECK(askwell_faq_answers_candidate(nullptr, 0, 0) == nullptr);
}

}  // namespace
}  // namespace askwell::test::faq_capi_suite
