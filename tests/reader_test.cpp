#include "askwell/reader/reader.hpp"

#include <set>

#include "askwell/eval/reading.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::reader_suite {
namespace {

const std::shared_ptr<const Model>& keywords() {
  static const auto model = keyword_model().load();
  return model;
}

std::string filler(std::size_t tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens; ++i) text += "soil ";
  return text;
}

std::string answer(Reader& reader, std::string_view passage) {
  const Answer result = reader.ask("?", passage);
  for (const Span& span : result.candidates) {
    CHECK(span.text == std::string(passage.substr(span.start, span.end - span.start)));
    CHECK((span.score >= 0 && span.score <= 1));
  }
  return result.found ? result.best().text : "(none)";
}

TEST_CASE("the top spans are distinct and made of whole words") {
  const std::string passage = "Deliveries go to Przybyszewo.";
  const Answer result = Reader(keywords(), {.top = 5}).ask("Where?", passage);
  CHECK(result.best().text == "Przybyszewo");
  std::set<std::pair<std::size_t, std::size_t>> ranges;
  for (const Span& span : result.candidates) {
    ranges.emplace(span.start, span.end);
    CHECK(std::set<std::size_t>{0, 11, 14, 17, 28}.contains(span.start));
    CHECK(std::set<std::size_t>{10, 13, 16, 28, 29}.contains(span.end));
  }
  CHECK(ranges.size() == 5);
  CHECK(std::ranges::is_sorted(result.candidates, std::greater(), &Span::score));
}

TEST_CASE("an answer is an exact, tight slice of the original") {
  Reader reader(keywords(), {.top = 3});
  CHECK(answer(reader, "Gate:\r\n\r\n  B12") == "B12");
  CHECK(answer(reader, "It is $40.50, soil") == "$40.50");
  CHECK(answer(reader, "Ask (Wojciechowska) today") == "Wojciechowska");
  CHECK(answer(reader, "仓库位于“苏州”东边") == "苏州");
  CHECK(answer(reader, "the Cafe\u0301 here") == "Cafe\u0301");
  CHECK(answer(reader, "open 9am\r\nto  5pm.") == "9am\r\nto  5pm");
}

TEST_CASE("a span starts before it ends, and keeps under the length cap") {
  Reader reader(keywords(), {.max_answer_tokens = 4});
  CHECK(answer(reader, "5pm soil 9am") == "(none)");
  CHECK(answer(reader, "9am soil soil 5pm") == "9am soil soil 5pm");
  CHECK(answer(reader, "9am soil soil soil 5pm") == "(none)");
}

TEST_CASE("an answer is found once, with one score, wherever it lies among the windows") {
  Reader reader(keywords(), {.top = 2, .window = 24});
  for (const std::string fact : {"$40", "Przybyszewo"}) {
    const float score = reader.ask("?", fact).best().score;
    for (std::size_t before = 0; before <= 50; ++before) {
      const Answer result = reader.ask("?", filler(before) + fact + " " + filler(50 - before));
      REQUIRE(result.best() == Span{fact, 5 * before, 5 * before + fact.size(), score});
      REQUIRE(result.candidates[1].score < 0.5F);
    }
  }
}

TEST_CASE("windows are merged before the top spans are cut") {
  const std::string passage =
      "b12 " + filler(35) + "cafe " + filler(3) + "okafor " + filler(35) + "Przybyszewo";
  const Answer result =
      Reader(keywords(), {.top = 4, .window = 44, .max_answer_tokens = 3}).ask("?", passage);
  std::string texts;
  for (const Span& span : result.candidates) texts += span.text + ",";
  CHECK(texts == "okafor,Przybyszewo,b12,cafe,");
}

TEST_CASE("opening hours give the same answer before and after 2,000 other words") {
  Reader reader(keywords());
  const Span before = reader.ask("When?", "Open 9am to 5pm. " + filler(2000)).best();
  const Span after = reader.ask("When?", filler(2000) + "Open 9am to 5pm.").best();
  CHECK(before.text == "9am to 5pm");
  CHECK(after.text == before.text);
  CHECK(after.score == before.score);
}

TEST_CASE("a long passage is read where it has the question's words, and in full if that fails") {
  const std::string passage = filler(200) + "okafor " + filler(400) + "tyres b12 " + filler(200);
  Reader reader(keywords(), {.window = 40});
  const std::vector<Query> queries = {{"tyre?", passage}, {"?", "cafe"}, {"what?", passage}};
  const std::vector<Answer> answers = reader.ask(queries);
  CHECK(answers[0].best().text == "b12");
  CHECK(answers[1].best().text == "cafe");
  CHECK(answers[2].best().text == "okafor");
  CHECK(Reader(keywords(), {.window = 40, .all_windows = true}).ask(queries[0]).best().text ==
        "okafor");
}

TEST_CASE("skimming merges the tokens that its probes rule out, and keeps the answer") {
  // The last probe reads a word's start logit.
  TinyModel model = talking_model();
  TestTensor probes{{kSkimmedLayers, 8 + kernels::kPanel}, {}};
  probes.values.resize(probes.shape[0] * probes.shape[1]);
  probes.values[2 * probes.shape[1]] = 10;
  model.files["askwell.safetensors"] =
      to_safetensors({{"skim.weight", probes}, {"skim.bias", {{3}, {0, 0, 0}}}});
  Reader skimming(model.load(), {.top = 2});
  Reader thorough(model.load(), {.top = 2, .all_windows = true});
  std::string passage;
  for (int word = 0; word < 90; ++word)
    passage += word == 31 ? "cafe " : word == 70 ? "okafor " : "soil ";
  const Answer skimmed = skimming.ask("who is it?", passage);
  const Answer full = thorough.ask("who is it?", passage);
  CHECK(skimming.encoder().places().size() < 12);
  CHECK(thorough.encoder().places().size() > 90);
  for (std::size_t rank = 0; rank < 2; ++rank) {
    CHECK(skimmed.candidates.at(rank).text == (rank == 0 ? "okafor" : "cafe"));
    CHECK(skimmed.candidates.at(rank).score == full.candidates.at(rank).score);
  }
  // A short passage is read in full.
  CHECK(skimming.ask("who?", "soil soil soil okafor").best().text == "okafor");
  CHECK(skimming.encoder().places().is_alone(skimming.encoder().places().size() - 3));
}

TEST_CASE("spans that agree outweigh a slightly likelier one that stands alone") {
  std::vector<TokenSpan> spans{{0, 2, 1}, {10, 20, 0.5F}, {10, 30, 0.5F}};
  favour_consensus(spans);
  CHECK((spans[0].begin == 10 && spans[0].end == 20 && spans[2].begin == 0));
  CHECK(spans[0].margin == doctest::Approx(0.5 + std::log(1 + 2.0 / 3)));
  CHECK(spans[2].margin == doctest::Approx(1));
}

TEST_CASE("each convention abstains over several windows, then answers when the fact is added") {
  for (const NoAnswer convention : {NoAnswer::threshold, NoAnswer::null_span, NoAnswer::marker}) {
    Reader reader(keywords(), {.window = 48, .no_answer = convention});
    CHECK(answer(reader, filler(80)) == "(none)");
    CHECK(answer(reader, filler(80) + "Okafor") == "Okafor");
    // Its logits sum to 2, against -1 for [CLS] and 4 for the marker.
    const float rival = convention == NoAnswer::marker      ? 4
                        : convention == NoAnswer::null_span ? -1
                                                            : 0;
    CHECK(reader.ask("?", "maybe").best().score ==
          doctest::Approx(1 / (1 + std::exp((rival - 2) / 6))).epsilon(1e-3));
    CHECK(answer(reader, "maybe") == (convention == NoAnswer::marker ? "(none)" : "maybe"));
  }
  Reader eager(keywords(), {.threshold = 0});
  CHECK(answer(eager, "soil") == "soil");
}

TEST_CASE("CANNOTANSWER in a passage is ordinary text") {
  Reader reader(keywords(), {.threshold = 0, .no_answer = NoAnswer::marker});
  CHECK(reader.ask("?", "soil CANNOTANSWER soil").best().start == 5);
  CHECK(answer(reader, "CANNOTANSWER " + filler(40) + "b12") == "b12");
}

TEST_CASE("a long question is shortened, and the answer says so") {
  Reader reader(keywords());
  CHECK_FALSE(reader.ask(filler(64), "b12").question_shortened);
  const Answer result = reader.ask(filler(299) + "okafor", "b12");
  CHECK(result.question_shortened);
  CHECK(result.best().text == "b12");
}

TEST_CASE("windows that cannot work are refused when configured") {
  const auto refuses = [](const ReaderOptions& options, std::string_view cause) {
    check_error(ErrorCode::invalid_argument, {cause}, [&] { return Reader(keywords(), options); });
  };
  refuses({.window = 48, .step = 80}, "step of 80");
  refuses({.window = 900}, "512 positions");
  refuses({.window = 4}, "too short");
  refuses({.window = 48, .max_question_tokens = 45}, "no room");
  refuses({.threshold = NAN}, "threshold");
}

TEST_CASE("every token is judged by one window, where it has the most context") {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const std::size_t tokens = 1 + random() % 120;
    const Windows windows(tokens, 1 + random() % 40, 1 + random() % 60);
    const auto context = [](const Window& window, std::size_t token) {
      return token < window.begin || token >= window.end
                 ? 0
                 : std::min(token + 1 - window.begin, window.end - token);
    };
    std::size_t token = 0;
    for (std::size_t i = 0; i < windows.size(); ++i) {
      REQUIRE(windows[i].judged_begin == token);
      for (; token < windows[i].judged_end; ++token) {
        std::size_t most = 1;
        for (std::size_t j = 0; j < windows.size(); ++j)
          most = std::max(most, context(windows[j], token));
        REQUIRE(context(windows[i], token) == most);
        REQUIRE(windows.judge_of(token) == i);
      }
    }
    REQUIRE(token == tokens);
  }
}

TEST_CASE("a batch gives the answers that single questions do") {
  const auto model = TinyModel().load();
  const std::string long_passage = filler(150) + "and more";
  const std::vector<Query> queries = {
      {"a?", "one two"}, {"b?", long_passage}, {"what now?", long_passage}, {"a?", "three"}};
  const std::vector<Answer> together =
      Reader(model, {.session = {.threads = 3}, .top = 3, .window = 100}).ask(queries);
  Reader single(model, {.session = {.threads = 1}, .top = 3, .window = 100});
  for (std::size_t i = 0; i < queries.size(); ++i)
    CHECK(together[i] == single.ask(queries[i].question, queries[i].passage));
}

TEST_CASE("bad input is refused, and the reader goes on working") {
  Reader reader(keywords(), {.limits = {.max_passage_bytes = 20, .max_question_bytes = 5}});
  const auto refuses = [&](const Query& query, ErrorCode code, std::string_view cause) {
    check_error(code, {cause},
                [&] { return reader.ask(std::vector<Query>{{"?", "okafor"}, query}); });
    CHECK(answer(reader, "b12") == "b12");
  };
  refuses({"", "b12"}, ErrorCode::invalid_argument, "question 2: it is empty");
  refuses({"?", " \u200b\n"}, ErrorCode::invalid_argument, "passage 2: it is empty");
  refuses({"?", "ab\xff"}, ErrorCode::invalid_text, "passage 2: invalid UTF-8 at byte 2");
  refuses({"which?", "b12"}, ErrorCode::limit_exceeded, "max_question_bytes");
  refuses({"?", filler(5)}, ErrorCode::limit_exceeded, "max_passage_bytes");
}

TEST_CASE("SQuAD's metrics") {
  CHECK(scoring_words("The  Cat's—a hat, É.") == std::vector<std::string>{"cats—", "hat", "é"});
  CHECK(word_f1({"b", "b", "c"}, {"b", "d"}) == doctest::Approx(0.4));

  Reader reader(keywords());
  const ReadingReport report = evaluate(reader, {{"Gate B12.", "soil"},
                                                 {{"exact", "?", 0, {"gate", "the b12!"}},
                                                  {"partly", "?", 0, {"Gate B12"}},
                                                  {"missed", "?", 1, {"soil"}},
                                                  {"abstained", "?", 1, {}},
                                                  {"invented", "?", 0, {}}}});
  CHECK(report.predictions == std::vector<std::string>{"B12", "B12", "", "", "B12"});
  CHECK(report.all.exact_match() == doctest::Approx(40));
  CHECK(report.answerable.f1() == doctest::Approx(100 * (1 + 2.0 / 3) / 3));
  CHECK(report.unanswerable.f1() == doctest::Approx(50));
}

}  // namespace
}  // namespace askwell::test::reader_suite
