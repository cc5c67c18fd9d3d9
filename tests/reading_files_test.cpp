#include "askwell/formats/reading_files.hpp"

#include "askwell/eval/reading_report.hpp"
#include "askwell/formats/passage.hpp"
#include "askwell/formats/prediction_files.hpp"
#include "askwell/formats/squad.hpp"
#include "support/helpers.hpp"

namespace askwell::test::reading_files_suite {
namespace {

using Ranges = std::vector<TextRange>;
using Texts = std::vector<std::string>;

constexpr std::string_view kQuac = R"({"data": [{"paragraphs": [
 {"context": "É😀 tea, then tea. CANNOTANSWER", "qas": [
  {"id": "a", "question": "What?", "yesno": "y", "followup": "m",
   "orig_answer": {"text": "then", "answer_start": 8},
   "answers": [{"text": "tea", "answer_start": 3}, {"text": "tea", "answer_start": 11},
               {"text": "milk", "answer_start": 0}, {"text": "CANNOTANSWER", "answer_start": 18}]},
  {"id": "b", "question": "Who?", "yesno": "x", "followup": "n",
   "answers": [{"text": "CANNOTANSWER", "answer_start": 18}, {"text": "É", "answer_start": 0}]},
  {"id": "c", "question": "Then?", "answers": [{"text": "tea.", "answer_start": 999}]}]},
 {"context": "Rain. CANNOTANSWER", "qas": [
  {"id": 1, "question": "Why?", "is_impossible": true,
   "answers": [{"text": "CANNOTANSWER", "answer_start": 6}]}]}]}]})";

constexpr std::string_view kScene = R"({"utterances:": [
  {"uid": 0, "speakers": ["#NOTE#"], "utterance": "[ A café . ]"},
  {"uid": 1, "speakers": ["Ana Li", "Ben"], "utterance": "Ben , tea or tea ?"},
  {"uid": 2, "speakers": ["#ALL#"], "utterance": "Tea !"}], "qas": [
  {"id": "s1_Who_Paraphrased", "question": "What person asks ?", "answers": [
   {"answer_text": "Ben", "utterance_id": 1, "inner_start": -1, "is_speaker": true},
   {"answer_text": "tea", "utterance_id": 1, "inner_start": 4, "is_speaker": false}]},
  {"id": "2", "question": "So, where?", "answers": [
   {"answer_text": "café", "utterance_id": 0, "inner_start": 2, "is_speaker": false}]}]})";
constexpr std::string_view kRendered = "[ A café . ]\nAna Li, Ben: Ben , tea or tea ?\nAll: Tea !";

std::string file_of(std::string_view paragraphs) {
  return fmt::format(R"({{"data": [{{"paragraphs": [{}]}}]}})", paragraphs);
}

std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("QuAC files give dialogues, with places in bytes") {
  const ReadingSet data = parse_reading_set(kQuac);
  CHECK(data.format == ReadingFormat::quac);
  CHECK(data.passages == Texts{"É😀 tea, then tea.", "Rain."});
  REQUIRE(data.questions.size() == 4);
  const LabelledQuestion& first = data.questions[0];
  CHECK(first.references == Texts{"tea", "tea", "milk"});
  CHECK(first.places == Ranges{{7, 10}, {17, 20}});
  CHECK(first.affirmation == Affirmation::yes);
  CHECK(first.continuation == Continuation::maybe_follow_up);
  CHECK((data.questions[1].references.empty() && data.questions[1].places.empty()));
  CHECK(data.questions[2].places == Ranges{{17, 21}});
  CHECK(data.questions[2].given == TextRange{17, 21});
  CHECK(!data.questions[2].affirmation);
  CHECK(data.history(2) == std::vector<Turn>{{"What?", "then", 12}, {"Who?"}});
  const LabelledQuestion& last = data.questions[3];
  CHECK((last.id == "1" && last.passage == 1 && last.turn == 0 && last.references.empty()));
}

TEST_CASE("offsets in code points become bytes anywhere in a passage") {
  std::mt19937 random(1);
  const Texts characters{"a", "é", "苏", "😀"};
  std::string passage;
  std::string answers;
  Ranges places;
  for (std::size_t i = 0; i < 500; ++i) {
    const std::string& character = characters[random() % characters.size()];
    answers +=
        fmt::format(R"({}{{"text": "{}", "answer_start": {}}})", i == 0 ? "" : ",", character, i);
    places.push_back({passage.size(), passage.size() + character.size()});
    passage += character;
  }
  const ReadingSet data = parse_reading_set(file_of(
      fmt::format(R"({{"context": "{}", "qas": [{{"id": 1, "question": "?", "answers": [{}]}}]}})",
                  passage, answers)));
  CHECK(data.format == ReadingFormat::squad);
  CHECK(data.questions.at(0).places == places);
}

TEST_CASE("FriendsQA scenes become transcripts") {
  const TempDirectory folder;
  const std::string path = folder.write("scenes.json", file_of(kScene));
  const ReadingSet data = read_reading_set(path);
  CHECK((data.format == ReadingFormat::friendsqa && data.name == path));
  CHECK(data.passages == Texts{std::string(kRendered)});
  CHECK(data.utterances.at(0) ==
        std::vector<Utterance>{{{0, 0}, {0, 13}}, {{14, 25}, {27, 45}}, {{46, 49}, {51, 56}}});
  CHECK(data.utterances[0] == find_utterances(kRendered));
  REQUIRE(data.questions.size() == 2);
  CHECK(data.questions[0].places == Ranges{{22, 25}, {40, 43}});
  CHECK(data.questions[0].utterances == std::vector<std::size_t>{1, 1});
  CHECK((data.questions[0].type == "who" && data.questions[1].type == "where"));
  CHECK(data.questions[1].turn == 0);
  check_error(ErrorCode::unsupported, {"scenes.json", "FriendsQA"},
              [&] { return read_squad(path); });
}

TEST_CASE("a passage file can hold scenes") {
  const std::string scene(kScene);
  for (const std::string& text : {scene, "\xEF\xBB\xBF\n" + scene, "[" + scene + "]",
                                  file_of(scene), replaced(scene, "utterances:", "utterances")}) {
    const Passage passage = parse_conversation_passage(text);
    CHECK((passage.text == kRendered && passage.utterances.size() == 3));
  }
  const Passage both = parse_conversation_passage(file_of(scene + "," + scene));
  CHECK(both.text == fmt::format("{0}\n{0}", kRendered));
  CHECK(both.utterances.at(4).speaker == TextRange{57 + 14, 57 + 25});
  for (const char* text : {R"([1:02] Ana: "utterances:")", R"({"utterances": 3})", "{ x", ""}) {
    const Passage passage = parse_conversation_passage(text);
    CHECK((passage.text == text && passage.utterances.empty()));
  }
  const TempDirectory folder;
  check_error(ErrorCode::bad_file, {"cut.json", "line 2"}, [&] {
    return read_conversation_passage(folder.write("cut.json", scene.substr(0, 40)));
  });
}

TEST_CASE("a fault in a data file is placed") {
  const auto refuses = [](const std::string& text, std::string_view message) {
    check_error(ErrorCode::bad_file, {message}, [&] { return parse_reading_set(text); });
  };
  refuses(replaced(kQuac, R"("x")", R"("maybe")"), R"(qas[1]: "yesno" must be y, n or x)");
  refuses(replaced(kQuac, R"("then")", "1"), R"(qas[0]: orig_answer: "text" must be a string)");
  refuses(replaced(kQuac, "Rain.", ""), R"(paragraphs[1]: "context" is empty)");
  refuses(file_of(replaced(kScene, R"(_id": 0)", R"(_id": 3)")),
          R"(qas[1]: answers[0]: "utterance_id" is 3)");
  refuses(file_of(replaced(kScene, R"("#ALL#")", "5")), "[2]: speakers[0]: a speaker must be");
  refuses(file_of(""), "no questions");
}

TEST_CASE("dialogue predictions are written a line for each, and read back") {
  const ReadingSet data = parse_reading_set(kQuac);
  const Predictions predictions{
      Prediction{true, "tea", {}, Affirmation::no, Continuation::follow_up},
      Prediction{false, "", {}, Affirmation::neither, Continuation::dont_follow_up}, std::nullopt,
      Prediction{true, "Rain"}};
  const std::string text = format_predictions(data, predictions);
  CHECK(text == R"({"best_span_str":["tea","CANNOTANSWER"],"followup":["y","n"],"qid":["a","b"],)"
                R"("yesno":["n","x"]})"
                "\n"
                R"({"best_span_str":["Rain"],"followup":["m"],"qid":["1"],)"
                R"("unpredicted":["yesno","followup"],"yesno":["x"]})"
                "\n");
  CHECK(parse_predictions(text, data) == predictions);
  CHECK(parse_predictions("[" + replaced(text, "\n", ",\n") + "]", data) == predictions);
  CHECK(parse_predictions("\r\n{\"qid\": [1, 9], \"best_span_str\": [\"Rain\", \"\"]}\r\n", data) ==
        Predictions{{}, {}, {}, predictions[3]});

  const auto refuses = [&](const std::string& lines, std::string_view message) {
    check_error(ErrorCode::bad_file, {message}, [&] { return parse_predictions(lines, data); });
  };
  refuses(text + text, "line 3: turn 1: the id 'a' is used twice");
  refuses(replaced(text, R"("n","x")", R"("n")"), R"(line 1: "yesno" has 1 items)");
  refuses(R"({"a": "tea"})", R"(line 1: "qid" is missing)");
  refuses("", "none of the data's question ids, such as 'a'");
  check_error(ErrorCode::invalid_argument, {"0 predictions for 4"},
              [&] { return format_predictions(data, {}); });
}

TEST_CASE("other predictions are one object") {
  const ReadingSet data = parse_reading_set(file_of(kScene));
  CHECK(parse_predictions(R"({"2": "", "3": "x"})", data) == Predictions{{}, Prediction{}});
  check_error(ErrorCode::bad_file, {"object from question id"},
              [&] { return parse_predictions("[]", data); });
  check_error(ErrorCode::bad_file, {R"("2" must be a string)"},
              [&] { return parse_predictions(R"({"2": 5})", data); });
}

/// Gives `read` damaged copies of `text`. It must accept some, and may throw only an Error.
template <class Read>
void fuzz(const std::string& text, const Read& read) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    try {
      read(mutate(text, random));
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK((refused > 1000 && refused < 3000));
}

TEST_CASE("damaged files are read or refused") {
  for (const std::string& text : {std::string(kQuac), file_of(kScene)}) {
    fuzz(text, [](const std::string& damaged) {
      const ReadingSet data = parse_reading_set(damaged);
      for (std::size_t i = 0; i < data.questions.size(); ++i) {
        const LabelledQuestion& question = data.questions[i];
        const Texts& references = question.references;
        for (const auto& [start, end] : question.places) {
          const std::string held = data.passages.at(question.passage).substr(start, end - start);
          REQUIRE(std::find(references.begin(), references.end(), held) != references.end());
        }
        REQUIRE(data.history(i).size() == question.turn);
      }
      score_predictions(data, Predictions(data.questions.size(), Prediction{true, "tea"}));
    });
    const ReadingSet data = parse_reading_set(text);
    fuzz(format_predictions(data, Predictions(data.questions.size(), Prediction{true, "tea"})),
         [&](const std::string& damaged) {
           score_predictions(data, parse_predictions(damaged, data));
         });
  }
  fuzz(std::string(kScene), [](const std::string& damaged) {
    const Passage passage = parse_conversation_passage(damaged);
    REQUIRE(passage.text.size() ==
            (passage.utterances.empty() ? damaged.size() : passage.utterances.back().text.end));
  });
}

}  // namespace
}  // namespace askwell::test::reading_files_suite
