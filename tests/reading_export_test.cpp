#include <algorithm>

#include "askwell/eval/reading_report.hpp"
#include "askwell/formats/reading_files.hpp"
#include "formats/csv_rows.hpp"
#include "formats/plain_text.hpp"
#include "support/helpers.hpp"
#include "support/json.hpp"

namespace askwell::test::reading_export_suite {
namespace {

constexpr std::array kExportFormats{ExportFormat::squad, ExportFormat::quac,
                                    ExportFormat::friendsqa, ExportFormat::csv};

std::string part_of(std::string_view text, TextRange range) {
  return std::string(text.substr(range.start, range.end - range.start));
}

/// Sets made of the pieces that formats and spreadsheets give a meaning to.
class AwkwardSets {
 public:
  explicit AwkwardSets(unsigned seed) : random_(seed) {}

  ReadingSet next() {
    ReadingSet data;
    for (std::size_t left = 1 + below(4); left > 0; --left) {
      add_passage(data);
      for (std::size_t count = below(4) + (data.questions.empty() ? 1 : 0), turn = 0; count > 0;
           --count) {
        add_question(data, turn);
        turn = below(2) == 0 ? 0 : turn + 1;
      }
    }
    return data;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string noise(std::size_t most) {
    static constexpr std::array kPieces{"tea",
                                        "a",
                                        " ",
                                        " ",
                                        "é",
                                        "📦",
                                        "\n",
                                        "\r\n",
                                        "\r",
                                        "\t",
                                        ",",
                                        ";",
                                        "\"",
                                        "'",
                                        "=",
                                        "-",
                                        "+",
                                        "@",
                                        ", ",
                                        "All",
                                        "#ALL#",
                                        "#NOTE#",
                                        "none",
                                        " CANNOTANSWER",
                                        "\"paragraphs\":",
                                        "\u00A0"};
    std::string text;
    for (std::size_t left = below(most + 1); left > 0; --left)
      text += kPieces[below(kPieces.size())];
    return text;
  }

  std::string words(std::size_t most) {
    std::string text = noise(most) + 'w';
    return text + noise(most);
  }

  void add_passage(ReadingSet& data) {
    std::string text;
    const auto append = [&](const std::string& part) {
      text += part;
      return TextRange{text.size() - part.size(), text.size()};
    };
    std::vector<Utterance>& utterances = data.utterances.emplace_back();
    for (std::size_t left = below(4); left > 0; --left) {
      append(noise(1));
      const TextRange speaker = append(noise(3));
      append(noise(1));
      utterances.push_back({speaker, append(words(4))});
    }
    append(utterances.empty() ? words(40) : noise(1));
    if (utterances.empty() && !data.passages.empty() && below(4) == 0) text = data.passages.back();
    data.passages.push_back(text);
    data.titles.push_back(noise(2));
    data.backgrounds.push_back(noise(2));
  }

  TextRange span_of(std::string_view passage) {
    while (true) {
      const std::size_t start = below(passage.size());
      const std::size_t end = std::min(start + 1 + below(14), passage.size());
      if (!inside_character(passage, start) && !inside_character(passage, end) &&
          !trim(part_of(passage, {start, end})).empty())
        return {start, end};
    }
  }

  void add_question(ReadingSet& data, std::size_t turn) {
    const std::string& passage = data.passages.back();
    LabelledQuestion question{noise(1) + std::to_string(data.questions.size()), "", 0, {}};
    question.text = words(2);
    question.passage = data.passages.size() - 1;
    question.turn = turn;
    for (std::size_t left = below(4); left > 0; --left) {
      const bool placed = below(8) != 0;
      if (placed) question.places.push_back(span_of(passage));
      question.references.push_back(placed ? part_of(passage, question.places.back()) : "absent");
    }
    if (below(4) != 0 && !question.places.empty()) question.given = question.places.front();
    if (below(4) == 0) question.given = span_of(passage);
    if (below(2) == 0) question.affirmation = static_cast<Affirmation>(below(kActClasses));
    if (below(2) == 0) question.continuation = static_cast<Continuation>(below(kActClasses));
    if (below(2) == 0) question.wording = noise(2) + "reworded";
    data.questions.push_back(question);
  }

  std::mt19937 random_;
};

/// All that a set says, as text, so that a difference shows in a failure.
std::string describe(const ReadingSet& data) {
  Json all = Json::array();
  const auto range = [](TextRange bytes) { return fmt::format("{}-{}", bytes.start, bytes.end); };
  for (std::size_t i = 0; i < data.passages.size(); ++i) {
    all.push_back({data.passages[i], data.titles.empty() ? "" : data.titles.at(i),
                   data.backgrounds.empty() ? "" : data.backgrounds.at(i)});
    if (data.utterances.empty()) continue;
    for (const auto& [speaker, said] : data.utterances.at(i))
      all.push_back(range(speaker) + ' ' + range(said));
  }
  for (const LabelledQuestion& question : data.questions) {
    all.push_back({question.id, question.text, question.passage, question.references, question.turn,
                   range(question.given), question.wording,
                   question.affirmation ? kAffirmationNames[*question.affirmation] : "",
                   question.continuation ? kContinuationNames[*question.continuation] : ""});
    for (const TextRange place : question.places) all.push_back(range(place));
  }
  return all.dump();
}

/// What docs/data-sets.md says that a format keeps.
ReadingSet as_held_by(ExportFormat format, ReadingSet data) {
  if (format == ExportFormat::squad) {
    std::erase_if(data.questions, [](const auto& question) { return question.turn > 0; });
    for (LabelledQuestion& question : data.questions) {
      const bool placed = !question.places.empty() && question.references.front() != "absent";
      question.given = placed ? question.places.front() : TextRange{};
    }
  }
  if (format == ExportFormat::squad || format == ExportFormat::quac) data.utterances.clear();
  for (std::size_t i = 0; format == ExportFormat::friendsqa && i < data.passages.size(); ++i) {
    if (data.utterances[i].empty()) data.utterances[i] = {{{}, {0, data.passages[i].size()}}};
  }
  return data;
}

Json first_paragraph(const ReadingSet& data, ExportFormat format) {
  return parse_json(write_reading_set(data, format)).at("data").at(0).at("paragraphs").at(0);
}

ReadingSet parcel_set() {
  return {{"📦\r\nships Friday"}, {{"d_q#0", "When?", 0, {"Friday"}, {{12, 18}}, 0, {12, 18}}}};
}

TEST_CASE("every format reads back what it holds") {
  AwkwardSets sets(1);
  for (int round = 0; round < 400; ++round) {
    const ReadingSet data = sets.next();
    for (const ExportFormat format : kExportFormats) {
      const std::string file = write_reading_set(data, format);
      INFO(file);
      const ReadingSet back = parse_reading_set(file);
      REQUIRE(describe(back) == describe(as_held_by(format, data)));
      if (format != ExportFormat::csv)
        REQUIRE(kReadingFormatNames[back.format] == kExportFormatNames[format]);
    }
  }
}

TEST_CASE("other tools find an answer by code points and by words") {
  ReadingSet data = parcel_set();
  data.questions.push_back({"d_q#1", "Why?", 0, {}, {}, 1});
  const Json friday = Json::parse(R"([{"text": "Friday", "answer_start": 9}])");
  const Json squad = first_paragraph(data, ExportFormat::squad);
  CHECK(squad["qas"].size() == 1);
  CHECK(squad["qas"][0]["answers"] == friday);
  CHECK(squad["qas"][0]["is_impossible"] == false);

  const Json quac = first_paragraph(data, ExportFormat::quac);
  CHECK(quac["id"] == "d");
  CHECK(quac["context"] == "📦\r\nships Friday CANNOTANSWER");
  CHECK(quac["qas"][0]["answers"] == friday);
  CHECK(quac["qas"][1]["answers"] ==
        Json::parse(R"([{"text": "CANNOTANSWER", "answer_start": 16}])"));
  CHECK((quac["qas"][1]["yesno"] == "x" && quac["qas"][1]["followup"] == "m"));

  data = {{"Hi.\nAna, All: tea or hot tea"},
          {{"a", "Who?", 0, {"Ana", "hot te"}, {{4, 7}, {21, 27}}}}};
  data.utterances = {{{{}, {0, 3}}, {{4, 12}, {14, 28}}}};
  Json scene = first_paragraph(data, ExportFormat::friendsqa);
  for (Json& answer : scene["qas"][0]["answers"]) answer.erase("askwell");
  CHECK(scene["utterances:"] == Json::parse(R"([
    {"uid": 0, "speakers": ["#NOTE#"], "utterance": "Hi."},
    {"uid": 1, "speakers": ["Ana", "#ALL#"], "utterance": "tea or hot tea"}])"));
  CHECK(scene["qas"][0]["answers"] == Json::parse(R"([
    {"answer_text": "Ana", "utterance_id": 1, "inner_start": -1, "inner_end": -1,
     "is_speaker": true},
    {"answer_text": "hot te", "utterance_id": 1, "inner_start": 2, "inner_end": 3,
     "is_speaker": false}])"));

  data.format = ReadingFormat::friendsqa;
  data.questions[0].type = "why";
  for (const ExportFormat format : {ExportFormat::friendsqa, ExportFormat::csv}) {
    const ReadingSet back = parse_reading_set(write_reading_set(data, format));
    CHECK((back.format == data.format && back.questions.at(0).type == "why"));
    CHECK(back.questions[0].utterances == std::vector<std::size_t>{1, 1});
  }
}

TEST_CASE("the marker is ordinary text inside a passage") {
  const ReadingSet data{
      {"Say CANNOTANSWER"},
      {{"a", "What?", 0, {"CANNOTANSWER"}, {{4, 16}}, 0, {4, 16}}, {"b", "Why?", 0, {}}}};
  for (const ExportFormat format : {ExportFormat::squad, ExportFormat::quac, ExportFormat::csv})
    CHECK(describe(parse_reading_set(write_reading_set(data, format))) == describe(data));
}

TEST_CASE("an empty set is a valid file with no questions") {
  for (const ExportFormat format : kExportFormats) {
    const std::string file = write_reading_set({}, format);
    if (format != ExportFormat::csv) CHECK(parse_json(file).at("data") == Json::array());
    check_error(ErrorCode::bad_file, {"no questions"}, [&] { return parse_reading_set(file); });
  }
}

TEST_CASE("a set that could not be read back is not written") {
  const auto refuses = [](std::string_view message, const auto& damage) {
    ReadingSet data = parcel_set();
    damage(data, data.questions[0]);
    check_error(ErrorCode::invalid_argument, {message},
                [&] { return write_reading_set(data, ExportFormat::csv); });
  };
  refuses("passage 2: it is empty", [](auto& data, auto&) { data.passages.emplace_back(" "); });
  refuses("one for each", [](auto& data, auto&) { data.titles = {"a", "b"}; });
  refuses("in order", [](auto& data, auto&) { data.utterances = {{{{}, {0, 99}}}}; });
  refuses("used twice", [](auto& data, const auto& first) { data.questions.push_back(first); });
  refuses("no such passage", [](auto&, auto& question) { question.passage = 1; });
  refuses("'d_q#0': each place", [](auto&, auto& question) { question.places[0].end = 17; });
  refuses("`given`", [](auto&, auto& question) { question.given = {1, 4}; });
  refuses("the turn before", [](auto&, auto& question) { question.turn = 1; });
}

TEST_CASE("titles, backgrounds and DoQA's edited answers are read") {
  const ReadingSet data = parse_reading_set(R"({"data": [
   {"title": "Tea", "background": "Hot?", "paragraphs": [{"context": "It is CANNOTANSWER", "qas": [
    {"id": 1, "question": "?", "answers": [{"text": "It is", "input_text": "Yes, it is"}]},
    {"id": 2, "question": "?", "answers": [{"text": "It is", "input_text": "It is"}]}]}]},
   {"paragraphs": [{"section_title": "Milk", "context": "No CANNOTANSWER", "qas": []}]}]})");
  CHECK(data.titles == std::vector<std::string>{"Tea", "Milk"});
  CHECK(data.backgrounds == std::vector<std::string>{"Hot?", ""});
  CHECK((data.questions.at(0).wording == "Yes, it is" && data.questions.at(1).wording.empty()));
}

TEST_CASE("no cell is a formula, or holds a NUL") {
  AwkwardSets sets(2);
  for (int round = 0; round < 100; ++round) {
    const std::string file = write_reading_set(sets.next(), ExportFormat::csv);
    for (const CsvRow& row : parse_csv(file, ',', Quoting::strict, CellText::verbatim).rows) {
      for (const std::string& cell : row.cells) REQUIRE(cell.find_first_of("=+-@\t\r") != 0);
    }
  }
  ReadingSet data = parcel_set();
  data.passages[0][6] = '\0';
  const ReadingSet back =
      parse_reading_set(decode_text(write_reading_set(data, ExportFormat::csv)));
  CHECK(back.passages.at(0) == "📦\r\n\uFFFDhips Friday");
}

TEST_CASE("a CSV saved with other line ends keeps its passages and places") {
  // With LF, the offset of the first "no" is that of the second.
  const ReadingSet data{{"a\r\nb\r\nc\r\nno no\nend"},
                        {{"a", "?", 0, {"no", "c\r\nno"}, {{9, 11}, {6, 11}}, 0, {9, 11}}}};
  const std::string lf = replace_all(write_reading_set(data, ExportFormat::csv), "\r\n", "\n");
  for (const char* end : {"\n", "\r\n", "\r"})
    CHECK(describe(parse_reading_set(replace_all(lf, "\n", end))) == describe(data));

  const auto start_in = [](std::string_view passage, int start) {
    const ReadingSet set = parse_reading_set(
        fmt::format("context,question,answer,answer_start\n\"{}\",?,no,{}", passage, start));
    return set.questions.at(0).places.at(0).start;
  };
  CHECK(start_in("a\nno, no", 7) == 6);
  CHECK(start_in("a\r\nno, no", 6) == 7);
  CHECK(start_in("just one no", 2) == 9);
}

TEST_CASE("a typed CSV is read however it was saved") {
  const std::string clean =
      "passage,question,answer\n'Tis not a café: no.,Is it?,no\n'Tis not a café: no.,Why?,\n";
  const ReadingSet expected{
      {"'Tis not a café: no."},
      {{"row_1", "Is it?", 0, {"no"}, {{18, 20}}, 0, {18, 20}}, {"row_2", "Why?", 0, {}}}};
  std::string utf16 = "\xFF\xFE";
  const std::string latin = replace_all(clean, "é", "\xE9");
  for (const char byte : latin) utf16.append({byte, '\0'});
  const TempDirectory folder;
  for (const std::string& file :
       {clean, latin, utf16, replace_all(clean, ",", ";"), replace_all(clean, ",", "\t"),
        replace_all(clean, ",", " , "), replace_all(clean, "\n", "\r\n,,\r\n\r\n"),
        "\xEF\xBB\xBF[Draft] Our questions,,\n\n" + clean,
        "sep=|\r\n" + replace_all(clean, ",", "|"),
        replace_all(clean, "passage,question", "CONTEXT,Question:"),
        clean + "passage,question,answer\n"}) {
    INFO(file);
    const ReadingSet data = read_reading_set(folder.write("typed.csv", file));
    CHECK(describe(data) == describe(expected));
    CHECK(data.format == ReadingFormat::squad);
  }
}

TEST_CASE("a dialogue survives the sorting of its rows") {
  for (const char* file : {"dialogue,turn,passage,question,answer\nx,2,p,B,\ny,1,p,C,\nx,1,p,A,p",
                           "turn,passage,question,answer\n0,p,A,p\n1,p,B,\n0,p,C,"}) {
    const ReadingSet data = parse_reading_set(file);
    CHECK(data.format == ReadingFormat::quac);
    CHECK(data.history(1) == std::vector<Turn>{{"A", "p", 0}});
    CHECK((data.questions.at(2).text == "C" && data.questions[2].turn == 0));
  }
}

TEST_CASE("a fault in a CSV is placed") {
  const TempDirectory folder;
  const auto refuses = [&](const std::string& file, std::string_view message) {
    check_error(ErrorCode::bad_file, {"set.csv", message},
                [&] { return read_reading_set(folder.write("set.csv", file)); });
  };
  const std::string header = "passage,question,answer,answer_start,dialogue,turn,id,affirmation\n";
  refuses(header + "\"a\nb\",?,a\nab,?,c", "line 4: the passage lacks 'c'");
  refuses(header + "a b a,?,a,2", "line 2: 'a' is not at character 2");
  refuses(header + "a,?,a,1.5", "line 2: answer_start: '1.5' is not a whole number");
  refuses(header + "a,?,a\n,?,a", "line 3: the passage is empty");
  refuses(header + "a,,a", "line 2: the question is empty");
  refuses(header + "a,?,,,d,1\na,?,,,d,3", "line 3: this should be turn 2");
  refuses(header + "a\nb,?,b", "line 2: the question is empty");
  refuses(header + "a,?,,,d,1\nb,?,,,d,2", "line 3: the passage differs");
  refuses(header + "a,?,,,,,x\na,?,,,,,x", "line 3: the id 'x' is used twice");
  refuses(header + "a,?,,,,,,maybe", "line 2: unknown affirmation 'maybe'");
  refuses(header + "a,?,,,,,,,more", "line 2: 9 cells");
  refuses(header + "\"a,?,a\n", "line 2: a quoted cell is not closed");
  refuses("Title\nquestion,answer\na,b", "line 2: the header has no column named 'passage'");
  refuses("context," + header, "'context' and 'passage' mean the same");
  refuses("one,two\n1,2", "nor CSV");
  for (const char* json : {"{data: []}", "[{", "// A set\n{\"data\": [{\"paragraphs\": []}]}"})
    refuses(json, "not valid JSON: parse error at line");
}

TEST_CASE("a damaged CSV is refused, or read as a set that can be scored and written") {
  AwkwardSets sets(3);
  std::mt19937 random(3);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    ReadingSet data;
    const std::string file = mutate(write_reading_set(sets.next(), ExportFormat::csv), random);
    try {
      data = parse_reading_set(file);
    } catch (const Error&) {
      continue;
    }
    ++accepted;
    INFO(file);
    REQUIRE_NOTHROW(write_reading_set(data, ExportFormat::friendsqa));
    data.format = ReadingFormat::friendsqa;
    score_predictions(data, Predictions(data.questions.size(), Prediction{true, "tea"}));
  }
  CHECK((accepted > 200 && accepted < 2800));
}

}  // namespace
}  // namespace askwell::test::reading_export_suite
