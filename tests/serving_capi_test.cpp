#include "askwell/faq/training.hpp"
#include "askwell/search/index_builder.hpp"
#include "support/c_helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::serving_capi_suite {
namespace {

struct Shop {
  askwell_model* model(const TinyModel& tiny, std::string_view name) const {
    const std::string path = folder.path() / name;
    tiny.write(path);
    askwell_model* loaded = nullptr;
    REQUIRE(askwell_model_load(path.data(), path.size(), nullptr, &loaded, nullptr) == ASKWELL_OK);
    return loaded;
  }

  [[nodiscard]] askwell_faq_model* faq(const std::string& answer) const {
    const std::string path = folder.path() / answer;
    train_faq({{{"card", answer, {"lost card", "card is lost"}},
                {"pin", "other", {"new pin", "pin change"}}}},
              {.vectoriser = Vectoriser::tfidf, .classifier = Classifier::svm})
        .save(path);
    askwell_faq_model* loaded = nullptr;
    REQUIRE(askwell_faq_model_load(path.data(), path.size(), nullptr, &loaded, nullptr) ==
            ASKWELL_OK);
    return loaded;
  }

  TempDirectory folder;
};

TEST_CASE_FIXTURE(Shop, "a pool through C, whose parts are swapped and whose replies outlive it") {
  askwell_model* reader = model(talking_model(), "reader");
  askwell_assistant_options knowledge{};
  knowledge.size = sizeof knowledge;
  knowledge.reader = reader;
  askwell_pool* pool = nullptr;
  REQUIRE(askwell_pool_create(&knowledge, nullptr, &pool, nullptr) == ASKWELL_OK);
  askwell_model_free(reader);

  askwell_conversation* conversation = nullptr;
  askwell_conversation_create(&conversation, nullptr);
  for (const std::string_view expected : {"B12", "cafe"}) {
    askwell_reply* reply = nullptr;
    REQUIRE(askwell_pool_read(pool, conversation, "and?", 4, "B12 soil cafe", 13, nullptr, &reply,
                              nullptr) == ASKWELL_OK);
    CHECK(to_string(askwell_reply_get(reply)->text) == expected);
    askwell_reply_free(reply);
  }
  askwell_conversation_free(conversation);

  askwell_faq_answers* before = nullptr;
  const auto ask_faq = [&](askwell_error** error) {
    return askwell_pool_ask_faq(pool, "lost card", 9, nullptr, &before, error);
  };
  check_status(ASKWELL_INVALID_ARGUMENT, "no FAQ", ask_faq);
  for (const char* answer : {"old", "new"}) {
    askwell_faq_model* next = faq(answer);
    REQUIRE(askwell_pool_replace(pool, nullptr, next, nullptr, nullptr) == ASKWELL_OK);
    askwell_faq_model_free(next);
    if (before == nullptr) REQUIRE(ask_faq(nullptr) == ASKWELL_OK);
  }
  askwell_reply* after = nullptr;
  REQUIRE(askwell_pool_ask(pool, nullptr, "lost card", 9, nullptr, 0, nullptr, &after, nullptr) ==
          ASKWELL_OK);

  const std::string path = folder.path() / "kb.akw";
  askwell_model* encoder = model(topic_model(), "topics");
  IndexBuilder builder(path,
                       {.encoder = use_encoder(Model::load((folder.path() / "topics").string()))});
  builder.add(text_document("rail", "trains B12"));
  builder.add(text_document("dentist", "teeth Okafor"));
  (void)builder.finish();
  askwell_index* index = nullptr;
  REQUIRE(askwell_index_open(path.data(), path.size(), encoder, &index, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_pool_replace(pool, nullptr, nullptr, index, nullptr) == ASKWELL_OK);
  askwell_index_free(index);
  askwell_model_free(encoder);
  askwell_hits* hits = nullptr;
  REQUIRE(askwell_pool_search(pool, "teeth", 5, 1, nullptr, 0, nullptr, &hits, nullptr) ==
          ASKWELL_OK);
  askwell_pool_load load{sizeof load, 9, 9, 9};
  CHECK(askwell_pool_get_load(pool, &load, nullptr) == ASKWELL_OK);
  CHECK(load.running + load.waiting + load.refused == 0);
  askwell_pool_free(pool);

  CHECK(to_string(askwell_faq_answers_get(before, 0)->entry->answer) == "old");
  CHECK(to_string(askwell_reply_get(after)->entry->answer) == "new");
  CHECK(to_string(askwell_hits_get(hits, 0)->citation->source) == "dentist");
  askwell_faq_answers_free(before);
  askwell_reply_free(after);
  askwell_hits_free(hits);
}

TEST_CASE_FIXTURE(Shop, "the review queue through C, with a FAQ and without") {
  askwell_model* encoder = model(topic_model(), "topics");
  askwell_faq_train_options options{};
  options.size = sizeof options;
  options.encoder = encoder;
  askwell_review* review = nullptr;
  REQUIRE(askwell_review_create(&options, nullptr, &review, nullptr) == ASKWELL_OK);
  askwell_model_free(encoder);
  const std::array waiting{text("late trains"), text("sore teeth"), text("Late trains")};
  askwell_faq_model* known = faq("call us");
  for (const askwell_faq_model* given : std::array<askwell_faq_model*, 2>{nullptr, known}) {
    askwell_review_groups* groups = nullptr;
    REQUIRE(askwell_review_next(review, given, waiting.data(), nullptr, 3, 5, &groups, nullptr) ==
            ASKWELL_OK);
    CHECK(askwell_review_groups_get(groups, 0)->count +
              askwell_review_groups_get(groups, 1)->count ==
          3);
    CHECK(askwell_review_groups_get(groups, 2) == nullptr);
    const askwell_faq_answer* answer =
        askwell_faq_answers_get(askwell_review_groups_answers(groups), 1);
    CHECK((given != nullptr ? answer->needs_review == 1 : answer == nullptr));
    askwell_review_groups_free(groups);
  }
  askwell_faq_model_free(known);
  askwell_review_free(review);
}

}  // namespace
}  // namespace askwell::test::serving_capi_suite
