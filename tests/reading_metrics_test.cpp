#include "askwell/eval/reading.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::reading_metrics_suite {
namespace {

using doctest::Approx;

Prediction said(std::string text, std::optional<Affirmation> affirmation = {}) {
  return {!text.empty(), std::move(text), {}, affirmation};
}

/// Adds a question about the last passage.
LabelledQuestion& add(ReadingSet& data, std::size_t turn, std::vector<std::string> references) {
  const std::string id = std::to_string(data.questions.size());
  data.questions.push_back(
      {id, "why " + id, data.passages.size() - 1, std::move(references), {}, turn});
  return data.questions.back();
}

TEST_CASE("QuAC's F1 leaves each reference out in turn") {
  const std::vector<std::string> references{"red fox", "red", "blue hen"};
  // Against each: 1, 2/3 and 0. The best of the rest: 2/3, 1 and 1.
  CHECK(dialogue_f1(said("The red fox!"), references) == Approx(8.0 / 9));
  CHECK(human_f1(references) == Approx(4.0 / 9));
  CHECK(human_f1({"red"}) == 1);
  CHECK(human_f1({"", "the"}) == 0);
  CHECK(dialogue_f1(said(""), references) == 0);
  CHECK(dialogue_f1(said(""), {}) == 1);
  CHECK(dialogue_f1({true, ""}, {}) == 0);
}

TEST_CASE("a question's F1 follows its format") {
  ReadingSet data{{"p"}, {}};
  add(data, 0, {"red fox", "red"});
  add(data, 0, {});
  CHECK(question_f1(data, 0, "red") == 1);
  CHECK(question_f1(data, 1, "the") == 1);
  data.format = ReadingFormat::quac;
  CHECK(question_f1(data, 0, "red") == Approx(5.0 / 6));
  CHECK(question_f1(data, 1, "the") == 0);
  CHECK(question_f1(data, 1, "") == 1);
}

TEST_CASE("dialogues are scored as QuAC's scorer does") {
  using enum Affirmation;
  ReadingSet data{{"p"}, {}, ReadingFormat::quac};
  add(data, 0, {"red fox"}).affirmation = yes;
  add(data, 1, {"red", "blue"}).affirmation = no;  // The references disagree.
  add(data, 2, {}).affirmation = neither;
  add(data, 0, {"red fox"}).affirmation = yes;
  add(data, 1, {"hen"}).affirmation = neither;
  add(data, 2, {}).affirmation = neither;
  add(data, 0, {"red", "blue"}).affirmation = yes;  // They disagree, but it has no prediction.
  const ReadingReport report = score_predictions(
      data, {said("red fox", yes), said("red", yes), said("", neither), said("red", neither),
             said("", neither), said("hen", no), std::nullopt});
  REQUIRE(report.dialogues);
  const DialogueScores& scores = *report.dialogues;
  CHECK(scores.f1.percent() == Approx(100 * (1 + 1 + 2.0 / 3) / 6));
  CHECK(scores.unfiltered_f1.percent() == Approx(100 * (1 + 0.5 + 1 + 2.0 / 3) / 7));
  CHECK(scores.heq_q.percent() == Approx(100 * 2.0 / 6));
  CHECK(scores.heq_d.percent() == Approx(100.0 / 3));
  CHECK(scores.no_answer_precision.percent() == Approx(50));
  CHECK(scores.no_answer_recall.percent() == Approx(50));
  CHECK(scores.yes_no.accuracy() == Approx(50));
  // Yes: 1 right of 3 labelled and 1 predicted. Neither: 2 of 3 and 3. No counted label is no.
  CHECK(scores.yes_no.macro_f1() == Approx(100 * (2.0 / 4 + 4.0 / 6) / 2));
  CHECK((scores.yes_no.measured() && !scores.follow_up.measured()));
  CHECK((report.missing == 1 && report.unanswered == 2));
  CHECK(!score_dialogues(data, Predictions(7, said("red"))).yes_no.measured());
}

TEST_CASE("transcripts are scored by utterance and by type") {
  ReadingSet data{{"Ana: Hot tea?\nBen: Hot tea."}, {}, ReadingFormat::friendsqa};
  data.utterances = {find_utterances(data.passages[0])};
  for (const char* type : {"what", "what", "what", "who", "who"}) {
    LabelledQuestion& question = add(data, 0, {"hot tea"});
    question.utterances = {1};
    question.type = type;
  }
  const TranscriptScores scores =
      score_transcripts(data, {Prediction{true, "Hot tea", 5}, Prediction{true, "tea", 23},
                               said("Ben"), said("Be"), said("")});
  CHECK(scores.all.utterance_match.percent() == Approx(40));
  CHECK(scores.all.spans.exact_match() == Approx(20));
  CHECK(scores.all.spans.f1() == Approx(100 * (1 + 2.0 / 3) / 5));
  CHECK(scores.by_type.at("what").utterance_match.percent() == Approx(200.0 / 3));
  CHECK(scores.by_type.at("who").spans.questions() == 2);
}

TEST_CASE("a missing SQuAD prediction is not a right 'no answer'") {
  ReadingSet data{{"p"}, {}};
  add(data, 0, {});
  add(data, 0, {});
  CHECK(score_predictions(data, {said(""), std::nullopt}).unanswerable.f1() == Approx(50));
}

TEST_CASE("on average the references, given as answers, do as well as people do") {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string> references(1 + random() % 5);
    for (std::string& text : references) {
      for (std::size_t words = 1 + random() % 4; words > 0; --words)
        text += fmt::format("w{} ", random() % 6);
    }
    double mean = 0;
    for (const std::string& text : references) {
      const double f1 = dialogue_f1(said(text), references);
      CHECK((f1 >= 0 && f1 <= span_score(text, references).f1));
      mean += f1 / static_cast<double>(references.size());
    }
    CHECK(mean >= human_f1(references) - 1e-9);
  }
}

TEST_CASE("answering a set gives what asking in turn gives, under each history") {
  std::mt19937 random(1);
  ReadingSet data{{}, {}, ReadingFormat::quac};
  for (std::size_t dialogue = 0; dialogue < 140; ++dialogue) {
    data.passages.push_back(fmt::format("gate {} is by the cafe {}", dialogue, random()));
    for (std::size_t turn = 0, turns = 1 + random() % 3; turn < turns; ++turn)
      add(data, turn, {"gate"}).given = {0, 4};
  }
  Reader reader(TinyModel().load());
  for (const History history : {History::own, History::gold, History::none}) {
    std::size_t reported = 0;
    const std::vector<Answer> answers = answer_all(
        reader, data, history, [&](std::string_view, std::size_t done, std::size_t total) {
          CHECK((done > reported && total == data.questions.size()));
          reported = done;
        });
    REQUIRE((answers.size() == data.questions.size() && reported == answers.size()));
    Conversation conversation;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const LabelledQuestion& question = data.questions[i];
      if (question.turn == 0 || history == History::none) conversation.reset();
      if (history == History::gold) conversation.turns = data.history(i);
      CHECK(answers[i] == reader.ask(conversation, question.text, data.passages[question.passage]));
    }
  }

  Cancellation cancellation;
  cancellation.cancel();
  check_error(ErrorCode::cancelled, {""},
              [&] { return answer_all(reader, data, History::own, {}, &cancellation); });
  data.questions[5].text = " ";
  check_error(ErrorCode::invalid_argument, {"id '5'", "empty"},
              [&] { return answer_all(reader, data, History::own); });
}

}  // namespace
}  // namespace askwell::test::reading_metrics_suite
