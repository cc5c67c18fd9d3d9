#include "askwell/eval/retrieval.hpp"
#include "askwell/faq/training.hpp"
#include "askwell/search/index_builder.hpp"
#include "assistant/references.hpp"
#include "support/c_helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::assistant_suite {
namespace {

/// The reader quotes "Okafor", "B12" and "cafe", best first, and none twice.
struct Office {
  Office() {
    topic_model().write(folder.path() / "encoder");
    IndexBuilder builder(path, {use_encoder(Model::load((folder.path() / "encoder").string()))});
    builder.add({"trains.txt",
                 {{"trains leave B12 cafe", "Travel", {{0, 100, 121, 7}}}},
                 "",
                 "",
                 {{"team", "travel"}}});
    builder.add(text_document("teeth", "teeth hurt Okafor"));
    builder.add(text_document("garden", "soil soil soil"));
    builder.finish();
  }

  [[nodiscard]] Assistant assistant(std::optional<FaqModel> faq = {}) const {
    return Assistant(
        {.index = Index::open(path), .faq = std::move(faq), .reader = talking_model().load()});
  }

  TempDirectory folder;
  std::filesystem::path path = folder.path() / "kb.akw";
};

TEST_CASE_FIXTURE(Office, "a quote has its source, heading and place") {
  const Reply reply = assistant().ask("trains?");
  CHECK((reply.kind == ReplyKind::quote && reply.text == "B12"));
  CHECK(reply.candidates.at(0).citation ==
        Citation{"trains.txt", "", "Travel", 113, 116, 7, {}, {{"team", "travel"}}});
  CHECK(reply.candidates.at(0).before == "trains leave ");
}

TEST_CASE_FIXTURE(Office,
                  "a sure span in an irrelevant passage is no answer, and the nearest are given") {
  Assistant helper = assistant();
  CHECK(helper.ask("otters migrate south").kind == ReplyKind::none);
  const Reply reply = helper.ask("soil");
  CHECK((reply.kind == ReplyKind::none && reply.affirmation == Affirmation::neither));
  CHECK(reply.nearest.at(0).passage.source == "garden");
}

TEST_CASE_FIXTURE(Office,
                  "a follow-up stays with its source, also once saved, and a new topic leaves it") {
  Assistant helper = assistant();
  Conversation conversation;
  CHECK(helper.ask(conversation, "trains?").text == "B12");
  CHECK(helper.ask(conversation, "otters migrate south").kind == ReplyKind::none);
  CHECK(helper.ask("and after that?").kind == ReplyKind::none);
  conversation = Conversation::restore(conversation.save());
  CHECK(helper.ask(conversation, "and after that?").text == "cafe");
  CHECK(helper.ask(conversation, "and then?").kind == ReplyKind::none);
  CHECK(conversation.turns.back().source == "trains.txt");
  CHECK(helper.ask(conversation, "my teeth hurt").text == "Okafor");
}

TEST_CASE_FIXTURE(Office, "a filter holds for the current source too") {
  Assistant helper = assistant();
  Conversation conversation;
  CHECK(helper.ask(conversation, "trains?").text == "B12");
  const Reply reply = helper.ask(conversation, "and after that?", {{"source", "garden"}});
  CHECK((reply.kind == ReplyKind::none && reply.nearest.size() == 1));
  CHECK(helper.ask(conversation, "trains?", {{"team", "nobody"}}).nearest.empty());
}

TEST_CASE_FIXTURE(Office, "a confident FAQ entry comes first, and the documents answer the rest") {
  const FaqData data{{{"fares", "Two pounds.", {"what do trains cost"}},
                      {"pin", "Any machine.", {"reset my pin"}}}};
  Assistant helper =
      assistant(train_faq(data, {.vectoriser = Vectoriser::tfidf, .classifier = Classifier::svm}));
  const Reply stored = helper.ask("what do trains cost");
  CHECK((stored.kind == ReplyKind::faq && stored.text == "Two pounds."));
  const Reply quoted = helper.ask("my teeth hurt");
  CHECK((quoted.text == "Okafor" && quoted.faq.value().entry() == nullptr));
  check_error(ErrorCode::invalid_argument, {"needs an index"}, [] { Assistant({}); });
}

TEST_CASE_FIXTURE(Office, "evaluation counts recall over first questions") {
  const ReadingSet data{
      {"teeth hurt Okafor", "not indexed"},
      {{"a", "teeth?", 0, {"Okafor"}}, {"b", "and?", 0, {}, {}, 1}, {"c", "soil?", 1, {"not"}}},
      ReadingFormat::quac};
  Assistant helper = assistant();
  const AssistantRun run = answer_all(helper, data, History::own);
  CHECK((run.recall_at_5.count() == 2 && run.recall_at_1.percent() == 50));
  CHECK(score_predictions(data, run.predictions).dialogues.value().f1.percent() ==
        doctest::Approx(200.0 / 3));
}

TEST_CASE("which questions lean on the one before") {
  for (const char* question :
       {"And how long does it keep?", "Why?", "What about rye", "Is it vegan?"})
    CHECK(assistant::refers_back(question));
  for (const char* question :
       {"How much is the rye loaf?", "Android or iPhone app available?", "仓库位于哪里",
        "Opening hours?", "If I leave milk out on the counter overnight, is it safe to drink?"})
    CHECK_FALSE(assistant::refers_back(question));
}

TEST_CASE_FIXTURE(Office, "an index is updated, searched and asked through the C ABI") {
  const std::string& file = path.native();
  askwell_index_options building{};
  building.size = sizeof building;
  building.keep_others = 1;
  askwell_index_builder* builder = nullptr;
  REQUIRE(askwell_index_builder_create(file.data(), file.size(), &building, nullptr, &builder,
                                       nullptr) == ASKWELL_OK);
  const askwell_text_pair team{text("team"), text("health")};
  const askwell_document document{
      sizeof document, text("teeth"), text("teeth hurt cafe"), {}, &team, 1};
  CHECK(askwell_index_builder_add_text(builder, &document, nullptr) == ASKWELL_OK);
  folder.write("docs/a.md", "# Soil\n\nsoil tyres");
  folder.write("docs/b.png", std::string(9, '\0'));
  const std::string docs = (folder.path() / "docs").string();
  const askwell_text docs_path = text(docs);
  CHECK(askwell_index_builder_add_files(builder, &docs_path, 1, nullptr) == ASKWELL_OK);
  CHECK(to_string(askwell_index_builder_skipped(builder, 0).first).ends_with("b.png"));
  CHECK(askwell_index_builder_skipped(builder, 1).first.data == nullptr);
  CHECK(askwell_index_builder_remove(builder, "garden", 6, nullptr) == ASKWELL_OK);
  check_status(ASKWELL_NOT_FOUND, "no source x", [&](askwell_error** error) {
    return askwell_index_builder_remove(builder, "x", 1, error);
  });
  askwell_index_summary summary{};
  summary.size = sizeof summary;
  REQUIRE(askwell_index_builder_finish(builder, &summary, nullptr) == ASKWELL_OK);
  CHECK((summary.passages == 3 && summary.embedded == 2 && summary.removed == 1));
  askwell_index_builder_free(builder);

  askwell_index* index = nullptr;
  askwell_searcher* searcher = nullptr;
  askwell_hits* hits = nullptr;
  REQUIRE(askwell_index_open(file.data(), file.size(), nullptr, &index, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_searcher_create(index, nullptr, &searcher, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_searcher_search(searcher, "soil", 4, 0, &team, 1, nullptr, &hits, nullptr) ==
          ASKWELL_OK);
  askwell_searcher_free(searcher);
  CHECK(to_string(askwell_hits_get(hits, 0)->citation->metadata[0].second) == "health");
  CHECK(askwell_hits_get(hits, 1) == nullptr);
  askwell_hits_free(hits);

  talking_model().write(folder.path() / "reader");
  const std::string name = (folder.path() / "reader").string();
  askwell_model* reader = nullptr;
  REQUIRE(askwell_model_load(name.data(), name.size(), nullptr, &reader, nullptr) == ASKWELL_OK);
  askwell_assistant_options options{};
  options.size = sizeof options;
  options.index = index;
  options.reader = reader;
  askwell_assistant* helper = nullptr;
  askwell_reply* reply = nullptr;
  REQUIRE(askwell_assistant_create(&options, &helper, nullptr) == ASKWELL_OK);
  askwell_index_free(index);
  askwell_model_free(reader);
  REQUIRE(askwell_assistant_ask(helper, nullptr, "trains", 6, nullptr, 0, nullptr, &reply,
                                nullptr) == ASKWELL_OK);
  askwell_assistant_free(helper);
  const askwell_reply_info& info = *askwell_reply_get(reply);
  CHECK((info.kind == ASKWELL_REPLY_QUOTE && to_string(info.text) == "B12" &&
         info.citation->line == 7));
  CHECK(to_string(askwell_reply_nearest(reply, 0)->text) == "trains leave B12 cafe");
  askwell_reply_free(reply);
}

}  // namespace
}  // namespace askwell::test::assistant_suite
