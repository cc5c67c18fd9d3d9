#include "askwell/reader/reader.hpp"
#include "support/c_helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::conversation_suite {
namespace {

TEST_CASE("history changes the answer, and never leaks into it") {
  Reader reader(talking_model().load(), {.top = 3});
  const std::string passage = "Ask Okafor\r\nat gate B12, in the cafe.";
  Conversation conversation;
  for (const std::string_view expected : {"Okafor", "B12", "cafe"}) {
    const Answer answer = reader.ask(conversation, "who?", passage);
    CHECK(answer.best().text == std::string(expected));
    for (const Span& span : answer.candidates)
      CHECK(span.text == passage.substr(span.start, span.end - span.start));
  }
  CHECK(conversation.turns.at(1) == Turn{"who?", "B12", 20});
  CHECK(reader.ask(conversation, "who?", "Okafor is elsewhere").best().text == "Okafor");
  conversation.reset();
  CHECK(reader.ask(conversation, "who?", passage) == reader.ask("who?", passage));

  check_error(ErrorCode::invalid_argument, {"empty"},
              [&] { return reader.ask(conversation, " ", passage); });
  CHECK(conversation.turns.size() == 1);
  conversation.turns = {{"\u200b"}, {std::string(100'000, 'a')}};
  CHECK(reader.ask(conversation, "who?", passage).found);
}

TEST_CASE("a model that has not learnt history is given none, and has no acts") {
  Reader reader(TinyModel().load());
  const std::vector<Turn> history{{"what?", "two", 4}};
  const Answer answer = reader.ask(Query{"a?", "one two three", history});
  CHECK(answer == reader.ask("a?", "one two three"));
  CHECK_FALSE((reader.reads_history() || answer.affirmation || answer.continuation));
}

TEST_CASE("acts come from the window that gave the answer") {
  Reader reader(talking_model().load(), {.window = 24});
  std::string filler;
  for (int i = 0; i < 40; ++i) filler += "soil ";
  for (const std::string& passage : {"okafor " + filler + "cafe", "cafe " + filler + "okafor"})
    CHECK(reader.ask("?", passage).affirmation == Affirmation::yes);
  const Answer weaker = reader.ask("?", filler + "cafe " + filler);
  CHECK((weaker.affirmation == Affirmation::no && weaker.continuation == Continuation::follow_up));
  const Answer none = reader.ask("?", filler);
  CHECK_FALSE(none.found);
  CHECK((none.affirmation == Affirmation::neither &&
         none.continuation == Continuation::dont_follow_up));
}

TEST_CASE("any history fits the window, and the new question comes first in the budget") {
  const auto model = talking_model().load();
  const InputWriter writer(*model, {.window = 48}, true);
  std::mt19937 random(1);
  const auto words = [&](std::size_t most) {
    std::string text;
    for (std::size_t left = 1 + random() % most; left != 0; --left) text += "soil ";
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    const std::string text = words(90);
    const std::string question = words(30);
    const TokenizedPassage passage = writer.passage(text);
    std::vector<Turn> history(random() % 50);
    for (Turn& turn : history)
      turn = {words(30), random() % 3 == 0 ? "" : words(4), 5 * (random() % 100)};
    const Prompt prompt = writer.prompt(question, history, passage);
    REQUIRE(prompt.shortened == (question.size() / 5 > writer.options().max_question_tokens));
    const Windows windows = writer.windows(prompt, passage);
    for (std::size_t i = 0; i < windows.size(); ++i) {
      Batch batch;
      writer.write(prompt, passage, windows[i], batch);
      REQUIRE(batch.rows().size() == writer.length(prompt, windows[i]));
      REQUIRE(batch.rows().size() <= 48);
    }
  }
}

TEST_CASE("the marks are those that trained models know") {
  const auto model = talking_model().load();
  const InputWriter writer(*model, {}, true);
  const TokenizedPassage passage = writer.passage("a b c d e f g h i j k l");
  const std::vector<Turn> history{{"w", "a", 0}, {"x", "b", 2}, {"y", "c", 4}, {"z"}};
  const Prompt prompt = writer.prompt("q", history, passage);
  Batch batch;
  writer.write(prompt, passage, writer.windows(prompt, passage)[0], batch);
  std::string shown;
  for (const Batch::Row& row : batch.rows())
    shown += fmt::format("{}:{},{} ", model->tokenizer().text(row.id), row.marks[0], row.marks[1]);
  CHECK(shown ==
        "[CLS]:0,11 x:6,0 y:6,0 z:5,0 q:0,11 [SEP]:0,0 a:3,20 b:3,20 c:2,20 d:0,13 e:0,13 f:0,13 "
        "g:0,13 h:0,13 i:0,13 j:0,13 k:0,13 l:0,14 [SEP]:0,0 ");
}

TEST_CASE("in a transcript an answer is part of one utterance, or a whole name") {
  Reader reader(keyword_model().load(), {.top = 30, .threshold = 0});
  const std::string passage =
      "Ann Lee: We open at 9am\nBob: and close at 5pm.\nDr Okafor: Fine.\nAnn Lee: Good.\n";
  const std::vector<Utterance> utterances = find_utterances(passage);
  const Answer answer = reader.ask("?", passage);
  CHECK((answer.best().text == "Dr Okafor" && answer.best().utterance == 2));
  for (const Span& span : answer.candidates) {
    const auto [speaker, text] = utterances.at(span.utterance.value());
    const bool inside = span.start >= text.start && span.end <= text.end;
    CHECK((inside || speaker == TextRange{span.start, span.end}));
  }
  const Span plain =
      Reader(keyword_model().load(), {.format = PassageFormat::text}).ask("?", passage).best();
  CHECK((plain.text == "Okafor" && !plain.utterance));

  const std::vector<Utterance> disordered{utterances[1], utterances[0]};
  check_error(ErrorCode::invalid_argument, {"utterance 1"},
              [&] { return reader.ask(Query{"?", passage, {}, disordered}); });
}

const std::string kFormat1 =
    R"({"askwell_conversation":1,"turns":[{"answer":"B12","question":"Which \"gate\"?","start":5},)"
    R"({"answer":"","question":"何時?","start":0}]})";

TEST_CASE("a saved conversation comes back whole, and a damaged one is refused") {
  const Conversation conversation{{{"Which \"gate\"?", "B12", 5}, {"何時?"}}};
  CHECK(Conversation::restore(kFormat1) == conversation);
  CHECK(conversation.save() == kFormat1);
  check_error(ErrorCode::bad_file, {"not a saved conversation"},
              [] { Conversation::restore("[]"); });
  check_error(ErrorCode::unsupported, {"format 2"},
              [] { Conversation::restore(R"({"askwell_conversation":2})"); });
  check_error(ErrorCode::invalid_text, {"turn 1"}, [] { return Conversation{{{"\xff"}}}.save(); });

  Reader reader(talking_model().load());
  std::mt19937 random(1);
  int restored = 0;
  for (int round = 0; round < 1000; ++round) {
    try {
      Conversation mutated = Conversation::restore(mutate(kFormat1, random));
      CHECK(reader.ask(mutated, "?", "Gate B12, Okafor").best().text == "Okafor");
      ++restored;
    } catch (const Error& error) {
      CHECK(error.code() != ErrorCode::io);
    }
  }
  CHECK(restored > 10);
}

TEST_CASE("a conversation through the C ABI") {
  const TempDirectory folder;
  talking_model().write(folder.path());
  const std::string& name = folder.path().native();
  askwell_model* model = nullptr;
  askwell_reader* reader = nullptr;
  askwell_conversation* first = nullptr;
  askwell_conversation* second = nullptr;
  REQUIRE(askwell_model_load(name.data(), name.size(), nullptr, &model, nullptr) == ASKWELL_OK);
  CHECK(askwell_model_get_info(model)->reads_history == 1);
  REQUIRE(askwell_reader_create(model, nullptr, &reader, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_conversation_create(&first, nullptr) == ASKWELL_OK);
  const std::string passage = "Ann: Ask Okafor.\nBob: I am at gate B12.\nAnn: I am in the cafe.";
  const auto ask = [&](askwell_conversation* conversation) {
    askwell_answers* answers = nullptr;
    REQUIRE(askwell_conversation_ask(conversation, reader, "?", 1, passage.data(), passage.size(),
                                     nullptr, &answers, nullptr) == ASKWELL_OK);
    const askwell_answer& answer = *askwell_answers_get(answers, 0);
    std::string shown =
        fmt::format("{} {} {} {}", answer.span->text.data, answer.span->utterance,
                    answer.affirmation == ASKWELL_YES, answer.continuation == ASKWELL_FOLLOW_UP);
    askwell_answers_free(answers);
    return shown;
  };
  CHECK(ask(first) == "Okafor 0 true true");
  askwell_text saved{};
  REQUIRE(askwell_conversation_save(first, &saved, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_conversation_restore(saved.data, saved.length, &second, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_conversation_add(second, "?", 1, "B12", 3, passage.find("B12"), nullptr) ==
          ASKWELL_OK);
  CHECK(ask(second) == "cafe 2 false true");
  CHECK(to_string(askwell_conversation_get(second, 0)->answer) == "Okafor");
  CHECK(askwell_conversation_get(second, 3) == nullptr);
  askwell_conversation_reset(second);
  CHECK(askwell_conversation_count(second) == 0);
  check_status(ASKWELL_INVALID_TEXT, "UTF-8", [&](askwell_error** error) {
    return askwell_conversation_add(first, "\xff", 1, nullptr, 0, 0, error);
  });
  askwell_conversation_free(first);
  askwell_conversation_free(second);
  askwell_reader_free(reader);
  askwell_model_free(model);
}

}  // namespace
}  // namespace askwell::test::conversation_suite
