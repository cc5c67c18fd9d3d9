#include <algorithm>
#include <map>
#include <set>

#include "askwell/formats/faq_files.hpp"
#include "askwell/text/utf8.hpp"
#include "support/helpers.hpp"
#include "support/zip.hpp"

namespace askwell::faq_import_suite {
namespace {

using Entries = std::vector<FaqEntry>;
using Files = std::map<std::string, std::string>;
using Texts = std::vector<std::string>;
using test::check_error;
using test::check_mentions;
using test::zipped;

Entries labelled_by(LabelSource source, Entries entries) {
  for (FaqEntry& entry : entries) entry.label_source = source;
  return entries;
}

FaqImport import_file(std::string_view name, std::string_view bytes,
                      const FaqReadOptions& options = {}) {
  const test::TempDirectory folder;
  const std::filesystem::path path = folder.write(name, bytes);
  return read_faq({&path, 1}, options);
}

FaqImport import_folder(const Files& files) {
  const test::TempDirectory folder;
  for (const auto& [name, bytes] : files) folder.write(name, bytes);
  return read_faq({&folder.path(), 1});
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string warnings_of(const FaqImport& imported) {
  std::string all;
  for (const std::string& warning : imported.warnings) all += warning + "\n";
  return all;
}

void check_refused(ErrorCode code, std::string_view name, std::string_view bytes,
                   std::string_view cause, const FaqReadOptions& options = {}) {
  check_error(code, {cause, name}, [&] { import_file(name, bytes, options); });
}

constexpr std::string_view kQnaMaker =
    "Question\tAnswer\tSource\tMetadata\tSuggestedQuestions\tPrompts\tQnaId\n"
    "Guide\t\t\t\t[]\t"
    R"([{"DisplayOrder":10,"QnaId":9,"DisplayText":"Gone"},)"
    R"({"displayOrder":2,"qnaId":2,"displayText":"Start"}])"
    "\t1\n"
    "Start\t\"On\" first.\\nThen wait.\tkb\tsize:big|at:9:30\t[{\"a\":1}]\t[]\t2\n"
    "Begin\t\"On\" first.\\nThen wait.\tkb\tsize:big|at:9:30\t[]\t[]\t2\n"
    "Restart\t\"On\" first.\\nThen wait.\t\t\t[]\t[]\t3\n";

constexpr std::string_view kRasaIntents = R"(version: "3.1"
nlu:
- intent: faq/pay
  examples: |
    - pay by [card](method) [sic]
    - pay in [euro]{"entity": "money"} or [yen][{"entity": "a"}, {"entity": "b"}]
- synonym: card
  examples: |
    - plastic
- intent: hours
  examples:
  - text: when are you open
- intent: out_of_scope/other
  examples: |
    - sing
)";

constexpr std::string_view kRasaResponses = R"(responses:
  utter_faq/pay:
  - text: Type /pay.
    channel: slack
  - text: &card By card.
  utter_hours:
  - text: *card
  utter_out_of_scope/other:
  - text: Sorry.
)";

constexpr std::string_view kMarkdown = R"(---
title: Help
---
# Questions?

## Billing

### How do I *pay*?

By [card](http://example.org) &amp;
cash.

#### Steps

1. Open it.
2. Pay.

```
# not a heading?
```

### I lost my bill

Ask us.

### Is it free?

## Contact

Write to us.
)";

constexpr std::string_view kHtml = R"(<!DOCTYPE html><title>Why?</title><nav><h2>Lost?</h2></nav>
<h2><svg><title>icon</title><path/></svg>Where is the caf&eacute;?<a href="#a">#</a></h2>
<p>Up<b>stairs</b>.<br>Turn left.<script>let a = "<div>";</script>
<h1>More</h1><details><summary>Open late?</summary><ul><li><p>Friday<li>Sunday</ul></details>
Not an answer.
<dl><dt>Q: Parking<dd>A: Behind.</dl>)";

Files dialogflow_export() {
  return {
      {"agent.json", R"({"language": "en"})"},
      {"package.json", R"({"version": "1.0.0"})"},
      {"entities/day.json", R"({"name": "day"})"},
      {"intents/Fallback.json", R"({"name": "Fallback", "responses": [], "fallbackIntent": true})"},
      {"intents/Fallback_usersays_en.json", R"([{"data": [{"text": "sing"}]}])"},
      {"intents/a_b.json", R"({"name": "a/b", "responses": [{"messages": [
          {"lang": "fr", "speech": "Oui."}, {"lang": "en", "speech": ["Yes.", "Sure."]},
          {"platform": "telephony", "ssml": "<speak>Aye</speak>"}, {"speech": "All day."}]}]})"},
      {"intents/a_b_usersays_en.json", R"([{"data": [{"text": "open on "}, {"text": "Monday"}]}])"},
      {"intents/a_b_usersays_fr.json", R"([{"data": [{"text": "ouvert"}]}])"},
      {"intents/card.json", R"({"name": "card", "responses": [{"messages": [{"payload":
          {"richContent": [[{"title": "Ready?"}], [{"options": [{"text": "Go"}]}]]}}]}]})"},
      {"intents/call.json", R"({"name": "call", "responses": [{"messages": [
          {"platform": "telephony", "ssml": "<speak>Hold on.</speak>"}]}]})"},
  };
}

TEST_CASE("FAQ import: one FAQ in many forms") {
  const Entries expected = labelled_by(LabelSource::first_question,
                                       {{"Pay how?", "By card, or cash.", {"Pay how?", "Cash?"}},
                                        {"Size?", "A 5\" disk.", {"Size?"}}});
  const std::string tabs =
      "Pay how?\tBy card, or cash.\nSize?\tA 5\" disk.\nCash?\tBy card, or cash.";
  const Files forms{
      {"plain.csv",
       "question,answer\nPay how?,\"By card, or cash.\"\nSize?,\"A 5\"\" disk.\"\n"
       "Cash?,\"By card, or cash.\"\n"},
      {"EXCEL.CSV",
       "\xEF\xBB\xBFsep=;\r\nOur FAQ;\r\n;\r\n Answer ; QUESTION:;\r\nBy card, or cash.; Pay how? "
       "\r\n\r\nA 5\" disk.;Size?\r\nBy card, or cash.;Cash?\u00A0;\r\n"},
      {"mac.txt",
       "prompt|response\rPay how?|By card, or cash.\rSize?|A 5\" disk.\r"
       "prompt|response\rCash?|By card, or cash."},
      {"headerless.tsv", tabs},
      {"half-known.csv", "Question\tWhat we say\n" + tabs},
      {"wordings.tsv",
       "Question 1\tQuestion 2\tAnswer\nPay how?\tCash?\tBy card, or cash.\n"
       "Size?\t\tA 5\" disk."},
      {"wrapped.json", R"({"v": 1, "faqs": [{"questions": ["Pay how?", "Cash?"],
          "answer": "By card, or cash."}, {"Questions": "Size?", "answer": {"text": "A 5\" disk."}}]})"},
      {"lines.txt", R"({"q": "Pay how?", "a": "By card, or cash."}
          {"q": "Size?", "a": "A 5\" disk."}
          {"q": "Cash?", "a": "By card, or cash."})"},
      {"map.json", R"({"Pay how?": "By card, or cash.", "Size?": "A 5\" disk.",
          "Cash?": "By card, or cash."})"},
      {"columns.json", R"({"question": ["Pay how?", "Size?", "Cash?"],
          "answer": ["By card, or cash.", "A 5\" disk.", "By card, or cash."]})"},
      {"list.yaml",
       "- question: [\"Pay how?\", \"Cash?\"]\n  answer: By card, or cash.\n"
       "- question: Size?\n  answer: A 5\" disk.\n"},
      {"page.txt",
       "## Pay how?\nBy card, or cash.\n##\u00A0Size?\nA 5\" disk.\n## Cash?\n"
       "By card, or cash.\n"},
  };
  for (const auto& form : forms) {
    CAPTURE(form.first);
    CHECK(import_file(form.first, form.second).data.entries == expected);
  }
}

TEST_CASE("FAQ import: labels") {
  const std::string rows = "\"my\ncard\",card\nsing,out_of_scope\npin,pin?\npin,pin?\n";
  const FaqImport imported = import_file("a.csv", "text,category\n" + rows);
  CHECK(imported.data ==
        FaqData{{{"card", "", {"my\ncard"}}, {"pin?", "", {"pin", "pin"}}}, {"sing"}});
  CHECK(imported.warnings.empty());
  CHECK(import_file("a.csv", "my card,card_late\nsing,out_of_scope\n").data ==
        FaqData{{{"card_late", "card_late", {"my card"}}}, {"sing"}});
  CHECK(import_file("a.csv", "text,label\nsing,out_of_scope\n").data == FaqData{{}, {"sing"}});
  CHECK(import_file("a.json", R"({"pay": ["How?", "cash"]})").data.entries ==
        Entries{{"pay", "", {"How?", "cash"}}});
  CHECK(import_folder(
            {{"a.csv", "text,label\nhow,7\n"}, {"b.json", R"([{"label": 7, "answer": "So."}])"}})
            .data.entries == Entries{{"7", "So.", {"how"}}});
  check_mentions(warnings_of(import_file("a.csv", "text,label\na,pay\nb,Pay.\n")),
                 {"line 3: 'Pay.' is spelled almost like 'pay'"});
}

TEST_CASE("FAQ import: different answers are never merged") {
  const std::string rows = "x,One.,bills\ny,Two.,bills\n";
  CHECK(import_file("a.csv", "question,answer,topic\n" + rows).data.entries ==
        labelled_by(LabelSource::first_question, {{"x", "One.", {"x"}, {{"topic", "bills"}}},
                                                  {"y", "Two.", {"y"}, {{"topic", "bills"}}}}));
  const FaqImport split = import_file("a.csv", "question,answer,intent\n" + rows);
  CHECK(split.data.entries == Entries{{"bills", "One.", {"x"}}, {"bills (2)", "Two.", {"y"}}});
  check_mentions(warnings_of(split), {"line 3: 'bills' has another answer", "line 2"});
  CHECK(import_file("a.csv", "question,answer,category\nx,One.,bills\n").data.entries ==
        labelled_by(LabelSource::local, {{"bills", "One.", {"x"}}}));
}

TEST_CASE("FAQ import: nested JSON") {
  const std::string json = R"([{"topic": "bills", "questions": [
      {"q": "x", "a": "One.", "next": {"q": "z", "a": "Three."}},
      {"q": "y", "a": "Two.", "metadata": {"by": "me"}}]}])";
  CHECK(import_file("a.json", json).data.entries ==
        labelled_by(
            LabelSource::first_question,
            {{"x", "One.", {"x"}, {{"next.q", "z"}, {"next.a", "Three."}, {"topic", "bills"}}},
             {"y", "Two.", {"y"}, {{"by", "me"}, {"topic", "bills"}}}}));
}

TEST_CASE("FAQ import: odd rows are reported with their lines") {
  const FaqImport table =
      import_file("a.csv", "q,a\nWhy?,\"So\nit is.\"\n\nWhy?,No.\nWho?,\n,No.\n");
  CHECK(table.data.entries ==
        labelled_by(LabelSource::first_question,
                    {{"Why?", "So\nit is.", {"Why?"}}, {"Why? (2)", "No.", {"Why?"}}}));
  check_mentions(warnings_of(table),
                 {"line 5: 'Why?' is listed with two answers", "a.csv: line 2\n",
                  "line 6: 'Who?' has no answer", "line 7: the question is empty"});
  check_mentions(
      warnings_of(import_file("a.json", "[\n{\"q\":\"x\",\"a\":1},\n{\"q\":\"x\",\"a\":2}]")),
      {"line 3: 'x'", "line 2\n"});
  check_mentions(
      warnings_of(import_file("a.yml", std::string(kRasaIntents) + "    - When are you open\n")),
      {"line 16: 'When are you open'", "line 12\n"});
}

TEST_CASE("FAQ import: columns named by the caller") {
  const Entries expected = labelled_by(LabelSource::first_question, {{"Why?", "So.", {"Why?"}}});
  const FaqReadOptions named{.question_column = "ask", .answer_column = "Say"};
  CHECK(import_file("a.csv", "say,ask\nSo.,Why?\n", named).data.entries == expected);
  CHECK(import_file("a.json", R"([{"say": "So.", "ask": "Why?"}])", named).data.entries ==
        expected);
  CHECK(import_file("a.csv", "So.,Why?\n", {.question_column = "2", .answer_column = "1"})
            .data.entries == expected);
  check_refused(ErrorCode::invalid_argument, "a.csv", "q,a\nx,y\n", "'ask' is not among", named);
}

TEST_CASE("FAQ import: QnA Maker") {
  const std::string answer = "\"On\" first.\nThen wait.";
  const FaqImport imported = import_file("kb.tsv", kQnaMaker);
  CHECK(imported.data.entries ==
        labelled_by(
            LabelSource::local,
            {{"1", "", {"Guide"}, {}, {{"Start", "2"}, {"Gone", ""}}},
             {"2", answer, {"Start", "Begin"}, {{"Source", "kb"}, {"size", "big"}, {"at", "9:30"}}},
             {"3", answer, {"Restart"}}}));
  check_mentions(warnings_of(imported), {"unknown id 9", "1 entry has no answer"});
  const Entries two = import_folder({{"a.tsv", "Question\tAnswer\tQnaId\nx\tOne.\t1\ny\tTwo.\t2\n"},
                                     {"b.tsv", std::string(kQnaMaker)}})
                          .data.entries;
  REQUIRE(two.size() == 5);
  CHECK(two[2].follow_ups.at(0) == FollowUp{"Start", "2 (2)"});
}

TEST_CASE("FAQ import: Rasa") {
  const FaqImport imported = import_folder({{"data/nlu.yml", std::string(kRasaIntents)},
                                            {"domain.yml", std::string(kRasaResponses)},
                                            {"config.yml", "language: en\n"},
                                            {"README.md", "# Bot\nRun it.\n"},
                                            {"notes.txt", "one, two\n"},
                                            {"logo.png", "\x89PNG"},
                                            {".git/a.csv", "q,a\nx,y\n"}});
  CHECK(imported.data == FaqData{{{"faq/pay",
                                   "By card.",
                                   {"pay by card [sic]", "pay in euro or yen"},
                                   {{"alternative_answer", "Type /pay."}}},
                                  {"hours", "By card.", {"when are you open"}}},
                                 {"sing"}});
  CHECK(imported.warnings.size() == 4);
  check_mentions(warnings_of(imported), {"config.yml: skipped", "README.md: skipped",
                                         "notes.txt: skipped", "logo.png: skipped"});
  check_mentions(warnings_of(import_file("r.yml", kRasaResponses)),
                 {"2 entries have no questions"});
}

TEST_CASE("FAQ import: Dialogflow") {
  const FaqData expected{
      {{"a/b", "Yes.\n\nAll day.", {"open on Monday"}, {{"alternative_answer", "Sure."}}},
       {.label = "call", .answer = "Hold on.", .follow_up_only = true},
       {"card", "Ready?", {}, {}, {{"Go", ""}}, LabelSource::given, true}},
      {"sing"}};
  for (const FaqImport& imported : {import_folder(dialogflow_export()),
                                    import_file("agent.zip", zipped(dialogflow_export()))}) {
    CHECK(imported.data == expected);
    CHECK(imported.warnings.size() == 2);
    check_mentions(warnings_of(imported), {"_fr.json: skipped", "2 entries have no questions"});
  }
}

TEST_CASE("FAQ import: pages") {
  const FaqImport markdown = import_file("a.md", kMarkdown);
  CHECK(markdown.data.entries ==
        labelled_by(LabelSource::first_question,
                    {{"How do I pay?",
                      "By card (http://example.org) & cash.\n\nSteps\n\n1. Open it.\n2. Pay.\n\n# "
                      "not a heading?",
                      {"How do I pay?"},
                      {{"section", "Billing"}}},
                     {"I lost my bill", "Ask us.", {"I lost my bill"}, {{"section", "Billing"}}}}));
  check_mentions(warnings_of(markdown),
                 {"line 26: 'Is it free?' has no answer", "line 28: 'Contact' is not a question"});
  CHECK(import_file("a.html", kHtml).data.entries ==
        labelled_by(LabelSource::first_question,
                    {{"Where is the café?", "Upstairs.\nTurn left.", {"Where is the café?"}},
                     {"Open late?", "- Friday\n\n- Sunday", {"Open late?"}, {{"section", "More"}}},
                     {"Parking", "Behind.", {"Parking"}, {{"section", "More"}}}}));
  CHECK_NOTHROW(import_file("a.html", "<h1>Why?</h1>So.<table><svg><desc><![CDATA[y]]>x"));
}

TEST_CASE("FAQ import: Windows text with curly apostrophes") {
  const std::string rows =
      repeated("I don\x92t like it. Can I get a refund?,You don\x92t need to.\n", 9);
  CHECK(import_file("a.csv", "question,answer\n" + rows).data.entries.at(0).answer ==
        "You don\u2019t need to.");
}

TEST_CASE("FAQ import: bad files name the place and the cause") {
  const ErrorCode bad = ErrorCode::bad_file;
  check_refused(bad, "a.csv", "q,a\nx,y\nWhy?,So, there\n", "line 3: 3 cells");
  check_refused(bad, "a.csv", "q,a\nx,\"open\ny,z\n", "line 2: a quoted cell");
  check_refused(bad, "a.csv", "q,a\nx,\"On\" first\ny,\"z\"\n", "line 2: a quoted cell");
  check_refused(bad, "a.csv", "Why, then?;So.\nWho, me?;Yes.\n", "could be the separator");
  check_refused(bad, "a.csv", "pay,How do I pay?\n", "seem to be in column 2");
  check_refused(bad, "a.csv", "question,foo,bar\nx,y,z\n", "no answer or label column");
  check_refused(bad, "a.csv", "question,answer\n", "no question with an answer");
  check_refused(bad, "a.jsonl", "{\"q\":1,\"a\":2}\n\n{\"q\":}\n", "line 3");
  check_refused(bad, "a.yml", "nlu:\n- intent: *gone\n", "line 2: the alias");
  check_refused(bad, "a.yml", "nlu:\n\t- x\n", "line 2: not valid YAML");
  check_refused(bad, "a.zip", zipped(dialogflow_export()).substr(0, 99), "not a readable zip");
  check_refused(ErrorCode::unsupported, "a.xlsx", zipped({{"[Content_Types].xml", "x"}}),
                "workbook");
  check_refused(ErrorCode::unsupported, "a.csv", "\n", "empty");
  const std::filesystem::path absent = "absent.csv";
  check_error(ErrorCode::not_found, {"absent.csv"}, [&] { read_faq({&absent, 1}); });
}

TEST_CASE("FAQ import: limits") {
  const ErrorCode past = ErrorCode::limit_exceeded;
  for (const auto& [name, opening] :
       Files{{"a.json", "["}, {"a.yml", "["}, {"a.html", "<div>"}, {"a.md", ">"}}) {
    check_refused(past, name, repeated(opening, 50'000), "max_nesting");
  }
  check_refused(past, "a.html", repeated("<li><dd>", 200), "max_nesting");
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  check_refused(past, "a.yml", bomb, "alias expansion");
  const FaqReadOptions small{.input = {.limits = {.max_file_bytes = 1000}}};
  const std::string table = repeated("q,a\n", 200);
  check_refused(past, "a.csv", table + table, "max_file_bytes", small);
  check_refused(past, "a.zip", zipped({{"a.csv", table}, {"b.csv", table}}), "max_file_bytes",
                small);
}

TEST_CASE("FAQ import: random quoted tables come back whole") {
  std::mt19937 random(1);
  const Texts pieces{",", ";", "\t", "|", "\"", "\n", " ", "é", "word", "\\n", "?"};
  const auto random_text = [&] {
    std::string text = "x";
    for (std::size_t n = random() % 4; n > 0; --n) text += pieces[random() % pieces.size()];
    return text + "y";
  };
  const auto quote = [](std::string_view text) {
    std::string cell = "\"";
    for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
    return cell + '"';
  };
  for (int round = 0; round < 100; ++round) {
    const char separator = std::string_view(",;\t|")[random() % 4];
    std::string table = fmt::format("question{}answer\n", separator);
    std::map<std::string, Texts> expected;
    for (std::size_t rows = 1 + random() % 12; rows > 0; --rows) {
      const std::string answer = random_text();
      const std::string& question = expected[answer].emplace_back(random_text());
      table += fmt::format("{}{}{}\r\n", quote(question), separator, quote(answer));
    }
    std::map<std::string, Texts> found;
    for (const FaqEntry& entry : import_file("a.csv", table).data.entries)
      CHECK(found.emplace(entry.answer, entry.questions).second);
    CHECK_MESSAGE(found == expected, table);
  }
}

void check_well_formed(const FaqImport& imported) {
  std::set<std::string> labels{"", std::string(kOutOfScope)};
  Texts texts = imported.warnings;
  texts.insert(texts.end(), imported.data.out_of_scope.begin(), imported.data.out_of_scope.end());
  for (const FaqEntry& entry : imported.data.entries) {
    CHECK(labels.insert(entry.label).second);
    texts.insert(texts.end(), {entry.label, entry.answer});
    texts.insert(texts.end(), entry.questions.begin(), entry.questions.end());
    for (const auto& [name, value] : entry.metadata) texts.insert(texts.end(), {name, value});
    for (const FollowUp& follow_up : entry.follow_ups) texts.push_back(follow_up.text);
  }
  CHECK(std::all_of(texts.begin(), texts.end(), [](const std::string& text) {
    return valid_utf8_prefix(text) == text.size();
  }));
}

TEST_CASE("FAQ import: damaged files give a FAQ or an Error") {
  Files seeds = dialogflow_export();
  seeds.insert({{"a.zip", zipped(dialogflow_export())},
                {"a.csv", "sep=,\nquestion,answer,topic\nWhy?,\"So, \"\"é\"\"\",a\nWho?,Me.,a\n"},
                {"b.csv", "1,my card,card\n2,my pin,pin\n"},
                {"a.tsv", std::string(kQnaMaker)},
                {"a.json", R"({"a":[{"topic":"t","faq":[{"q":["x","é"],"a":{"text":"y"}}]}]})"},
                {"a.jsonl", "[\"x?\", \"y\"]\n[\"z?\", 1.5]\n"},
                {"a.yml", std::string(kRasaIntents).append(kRasaResponses)},
                {"a.md", std::string(kMarkdown)},
                {"a.html", std::string(kHtml)}});
  std::mt19937 random(2);
  const test::TempDirectory folder;
  for (const auto& [name, bytes] : seeds) {
    for (int round = 0; round < 150; ++round) {
      const std::filesystem::path path = folder.write(name, test::mutate(bytes, random));
      try {
        check_well_formed(read_faq({&path, 1}));
      } catch (const Error& error) {
        CHECK_NOTHROW(check_utf8(error.what()));
        check_mentions(error.what(), {name});
      }
    }
    folder.write(name, bytes);
  }
}

}  // namespace
}  // namespace askwell::faq_import_suite
