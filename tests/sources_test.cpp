#include "askwell/formats/sources.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "formats/plain_text.hpp"
#include "support/gzip.hpp"

namespace askwell::test::sources_suite {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

struct Result {
  std::vector<Document> documents;
  std::vector<SkippedFile> skipped;
};

Result read(const std::vector<fs::path>& paths, const SourceOptions& options = {}) {
  Result result;
  result.skipped = read_sources(
      paths, [&](Document&& each) { result.documents.push_back(std::move(each)); }, options);
  return result;
}

std::vector<Document> documents_of(std::string_view name, std::string_view bytes) {
  const TempDirectory folder;
  std::vector<Document> documents = read({folder.write(name, bytes)}).documents;
  for (Document& each : documents) each.source.erase(0, folder.path().string().size() + 1);
  return documents;
}

/// "heading|text" for each section.
Strings outline(const Document& document) {
  Strings lines;
  for (const Section& each : document.sections) lines.push_back(each.heading + '|' + each.text);
  return lines;
}

Strings names(const Result& result) {
  Strings found;
  for (const Document& each : result.documents)
    found.push_back(fs::path(each.source).filename().string());
  return found;
}

/// The bytes of `file` that a range of the section's text comes from.
std::string_view traced(std::string_view file, const Section& section, std::size_t start,
                        std::size_t end) {
  const auto place = [&](std::size_t byte, bool after) {
    const auto next = std::partition_point(section.origins.begin(), section.origins.end(),
                                           [&](const Origin& each) { return each.at <= byte; });
    const Origin& origin = *std::prev(next);
    const std::size_t size =
        (next == section.origins.end() ? section.text.size() : next->at) - origin.at;
    if (size == origin.end - origin.start) return origin.start + byte - origin.at + (after ? 1 : 0);
    return after ? origin.end : origin.start;
  };
  const std::size_t first = place(start, false);
  return file.substr(first, place(end - 1, true) - first);
}

std::string_view traced(std::string_view file, const Section& section, std::string_view quote) {
  const std::size_t start = section.text.find(quote);
  REQUIRE(start != std::string::npos);
  return traced(file, section, start, start + quote.size());
}

void check_origins(std::string_view file, const Section& section) {
  LineCounter lines(file);
  for (std::size_t i = 0; i < section.origins.size(); ++i) {
    const Origin& origin = section.origins[i];
    REQUIRE((i == 0 ? origin.at == 0 : origin.at > section.origins[i - 1].at));
    REQUIRE((origin.at < section.text.size() && origin.start <= origin.end));
    REQUIRE(origin.end <= file.size());
    REQUIRE(origin.line == lines.line_at(origin.start));
  }
}

constexpr std::string_view kMarkdown = R"(---
title: "The guide: part 1"
---
Before **all**.

# Setup &amp; *use* {#setup}

## `apt` on [Linux](x.md) ##
Run it:

```sh
# no heading
```

> # Nor this

On a
Mac
---
Use brew.

End
===
Bye.
)";

constexpr std::string_view kHtml = R"(<!DOCTYPE html>
<html><head><title> Caf&eacute;
 guide </title><style>p {}</style></head>
<body><header><h1>Site</h1></header><nav>Home</nav><aside>Advert</aside>
<div class="wide sidebar">Links</div><script>let a = "<p>";</script>
<h1>Hours<a href="#hours">#</a></h1>
<p>We open
   at <b>nine</b> &amp; shut at&nbsp;five. <a href="/x">More</a><span hidden>no</span></p>
<p style="display: none">no</p><i aria-hidden="true">no</i><template>no</template><!-- no -->
<h2>Prices</h2><ol><li>Tea<li>Cake &copy2020</ol>
<details><summary>Cards?</summary>Yes.</details><dl><dt>Cash<dd>No</dl>
<footer>Legal</footer></body></html>)";

constexpr std::string_view kRecords =
    R"({"id": 7, "Text": "One.", "title": "A", "tags": ["x", 2], "metadata": {"k": true}, "n": null}

{"content": "Two.", "background": "Why?", "deep": {"k": 1}}
{"text": ""}
)";

constexpr std::string_view kSquad = R"({"data": [{"title": "Super_Bowl", "paragraphs": [
  {"context": "One.", "qas": []}, {"context": "One."}, {"context": "Two."}]}]})";

TEST_CASE("a text file is one section that is the file") {
  const std::string bytes = "\xEF\xBB\xBF Ann: Hi\r\nBob: Bye\r\n";
  for (const char* name : {"team_call-2.TXT", "team_call-2", "team call 2.notes"}) {
    const Document document = documents_of(name, bytes).at(0);
    CHECK(document.title == "team call 2");
    CHECK(outline(document) == Strings{"|" + bytes});
    CHECK(document.sections[0].origins == std::vector<Origin>{{0, 0, bytes.size(), 1}});
  }
  CHECK(documents_of("a.txt", {"\xFF\xFEh\0\xE9\0", 6}).at(0).sections[0].text == "hé");
  const TempDirectory folder;
  write_gzipped(folder, "Notes.MD.GZ", "Plain.");
  CHECK(read({folder.path()}).documents.at(0).title == "Notes");
}

TEST_CASE("Markdown is cut at its headings into exact slices, however it is saved") {
  for (const std::string_view newline : {"\n", "\r\n", "\r"}) {
    for (const std::string_view mark : {std::string_view(), kByteOrderMark}) {
      const std::string file = std::string(mark) + replace_all(kMarkdown, "\n", newline);
      const Document document = documents_of("a.md", file).at(0);
      CHECK(document.title == "The guide: part 1");
      CHECK(outline(document) ==
            Strings{"|Before **all**.",
                    replace_all("Setup & use > apt on Linux|Run it:\n\n```sh\n# no heading\n```"
                                "\n\n> # Nor this",
                                "\n", newline),
                    "Setup & use > On a Mac|Use brew.", "End|Bye."});
      for (const Section& section : document.sections) {
        check_origins(file, section);
        CHECK(traced(file, section, section.text) == section.text);
      }
    }
  }
}

TEST_CASE("a Markdown title comes from the settings, else a heading, else the name") {
  const auto title = [](std::string_view text) { return documents_of("my-a.md", text)[0].title; };
  CHECK(title("+++\ntitle = \"Hugo\"\n+++\n# B\nText") == "Hugo");
  CHECK(title("---\ntitle: not: YAML\n---\n## A\n# B ![badge](b.svg)\nText") == "B");
  CHECK(title("--- \ntitle: Padded \n--- \nText") == "Padded");
  CHECK(title("## A\nText") == "my a");
}

TEST_CASE("HTML gives its visible text, traced to its bytes") {
  for (const std::string_view newline : {"\n", "\r\n"}) {
    const std::string file = std::string(kByteOrderMark) + replace_all(kHtml, "\n", newline);
    const Document document = documents_of("a.html", file).at(0);
    CHECK(document.title == "Café guide");
    REQUIRE(outline(document) == Strings{"Hours|We open at nine & shut at\u00A0five. More",
                                         "Hours > Prices|1. Tea\n2. Cake ©2020",
                                         "Hours > Prices > Cards?|Yes.",
                                         "Hours > Prices|Cash\nNo"});
    const Section& hours = document.sections[0];
    CHECK(traced(file, hours, "nine &") == "nine</b> &amp;");
    CHECK(traced(file, hours, "open at") == fmt::format("open{}   at", newline));
    CHECK(traced(file, document.sections[1], "©") == "&copy");
    CHECK(traced(file, document.sections[1], "1. Tea") == "Tea");
    CHECK(hours.origins[0].line == 7);
  }
}

TEST_CASE("a page's main part is preferred") {
  const auto page = [](std::string_view html) { return outline(documents_of("a.htm", html)[0]); };
  CHECK(page("No<main><header><h1>T</h1></header>A<aside>B</aside></main>") == Strings{"T|A\n\nB"});
  CHECK(page("No<article>A</article><aside><article>No</article></aside>") == Strings{"|A"});
  CHECK(page("A<article>B</article><article>C</article>") == Strings{"|A\n\nB\n\nC"});
  CHECK(page("<main></main>A") == Strings{"|A"});
  CHECK(documents_of("a.html", "<h1>T</h1>A")[0].title == "T");
}

TEST_CASE("any run of words in a generated page maps to the bytes that spell it") {
  using Spelling = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Spelling, 12> kParts{{{"tea", "tea"},
                                             {"é", "é"},
                                             {"😀", "😀"},
                                             {"&eacute;", "é"},
                                             {"&amp;amp;", "&amp;"},
                                             {"&lt;b&gt;", "<b>"},
                                             {"&#233;", "é"},
                                             {"&#x1F600;", "😀"},
                                             {"&copy-", "©-"},
                                             {"&zz;", "&zz;"},
                                             {"&NotEqualTilde;", "\u2242\u0338"},
                                             {"a</q>b", "ab"}}};
  constexpr std::array kGaps{" ",
                             "\r\n  ",
                             "\n",
                             "\t\r",
                             " &#32;",
                             "<br>",
                             "</p><p>",
                             " <!-- c --> ",
                             " <i></i>",
                             "<hr>",
                             "</p><ul><li>",
                             "<pre>\r\n",
                             "</pre> ",
                             " <script>x</script>"};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string file = "<p>";
    struct Word {
      std::size_t start;
      std::size_t end;
      std::string text;
    };
    std::vector<Word> words(1 + random() % 20);
    for (Word& word : words) {
      word.start = file.size();
      for (std::size_t parts = 1 + random() % 3; parts > 0; --parts) {
        const Spelling& part = kParts.at(random() % kParts.size());
        file += part.first;
        word.text += part.second;
      }
      word.end = file.size();
      file += kGaps.at(random() % kGaps.size());
    }
    INFO(file);
    const Section section = documents_of("a.html", file).at(0).sections.at(0);
    check_origins(file, section);
    const std::size_t first = section.text.find(words[0].text);
    std::size_t at = 0;
    for (const Word& word : words) {
      const std::size_t start = section.text.find(word.text, at);
      REQUIRE(start != std::string::npos);
      at = start + word.text.size();
      REQUIRE(traced(file, section, start, at) == file.substr(word.start, word.end - word.start));
      REQUIRE(traced(file, section, first, at) == file.substr(3, word.end - 3));
    }
  }
}

TEST_CASE("each record is a document") {
  for (const char* name : {"a.jsonl", "a.NDJSON", "a.json"}) {
    const auto documents =
        documents_of(name, std::string(kByteOrderMark) + replace_all(kRecords, "\n", "\r\n"));
    REQUIRE(documents.size() == 2);
    CHECK(documents[0].source == fmt::format("{}#7", name));
    CHECK(documents[0].title == "A");
    CHECK(documents[0].metadata == Metadata{{"tags", "x"}, {"tags", "2"}, {"k", "true"}});
    CHECK(documents[1].source == fmt::format("{}#3", name));
    CHECK((documents[1].background == "Why?" && documents[1].metadata.empty()));
    CHECK((documents[1].sections[0].text == "Two." && documents[1].sections[0].line == 3));
  }
  CHECK(documents_of("a.json", R"([{"body": "A"}, {"body": "B"}])").at(1).source == "a.json#2");
  check_error(ErrorCode::bad_file, {"a.jsonl: line 2", "'1' is also that of line 1"},
              [] { documents_of("a.jsonl", "{\"text\": \"A\"}\n{\"id\": 1, \"text\": \"B\"}"); });
}

TEST_CASE("a data set gives each distinct passage, with or without questions") {
  const auto squad = documents_of("a.json", kSquad);
  REQUIRE(squad.size() == 2);
  CHECK((squad[1].source == "a.json#2" && squad[1].title == "Super Bowl"));
  const auto quac = documents_of("a.json", R"({"data": [{"title": "T", "section_title": "S",
    "background": "B", "paragraphs": [{"context": "One. CANNOTANSWER"}]}]})");
  CHECK((outline(quac.at(0)) == Strings{"S|One."} && quac[0].background == "B"));
  const std::string scene = R"({"utterances:": [{"speakers": ["Ann"], "utterance": "Hi."}]})";
  for (const std::string& file :
       {scene, "[" + scene + "]", R"({"data": [{"paragraphs": [)" + scene + "]}]}"})
    CHECK(outline(documents_of("a.json", file).at(0)) == Strings{"|Ann: Hi."});
  const TempDirectory folder;
  const Document bare = read({folder.write("a.jsonl", kRecords)}, {.titles = false}).documents[0];
  CHECK(bare.title.empty());
}

TEST_CASE("a folder is read in order, each file once") {
  const TempDirectory folder;
  for (const char* name : {"b.txt", "a/z.md", "c.notes", ".git/x.txt", ".hidden", "caf\xE9.txt"})
    folder.write(name, "Text.");
  fs::create_symlink(folder.path() / "b.txt", folder.path() / "link.txt");
  const Result result = read({folder.path() / "a" / "..", folder.path() / "c.notes"});
  CHECK(names(result) == Strings{"z.md", "b.txt", "c.notes", "caf\uFFFD.txt"});
  CHECK(result.documents.at(1).source == (folder.path() / "b.txt").string());
  CHECK(result.skipped.empty());
}

TEST_CASE("a file that cannot be used is skipped whole in a folder, and is an error if named") {
  const std::vector<std::array<std::string, 3>> files{
      {"a.txt", std::string("a\0b", 3), "binary"},
      {"b.md", "\xEF\xBB\xBF \n", "empty"},
      {"c.txt", std::string(2000, 'x'), "it is longer than the limit max_file_bytes"},
      {"d.jsonl", "{\"text\": \"A\"}\n{\"text\": ", "line 2"},
      {"e.jsonl", "{\"text\": \"A\"}\n{\"label\": 1}", "line 2: the record has no"},
      {"f.json", R"({"name": "app"})", "not SQuAD"},
      {"g.json", R"({"data": [{"paragraphs": [{"context": "A"}, {}]}]})", "paragraphs[1]"},
      {"h.html", "<nav>Home</nav>", "no text"},
      {"i.txt.gz", "\x1F\x8B\x08", "end of file"},
      {"j.pdf", "%PDF-1.4", ""}};
  const TempDirectory folder;
  const SourceOptions options{.input = {.limits = {.max_file_bytes = 1000}}};
  for (const auto& file : files) {
    const std::string path = folder.write(file[0], file[1]);
    CHECK_THROWS_AS(read({path}, options), Error);
  }
  folder.write("k.xml", "<feed/>");
  fs::create_directory_symlink(folder.path(), folder.path() / "loop");
  fs::create_symlink("absent", folder.path() / "m.txt");
  ::mkfifo((folder.path() / "n.txt").c_str(), 0600);
  const Result result = read({folder.path()}, options);
  CHECK(result.documents.empty());
  REQUIRE(result.skipped.size() == files.size() + 4);
  for (std::size_t i = 0; i < files.size(); ++i) {
    check_mentions(result.skipped[i].reason, {files[i][2]});
    CHECK(!result.skipped[i].reason.contains(files[i][0]));
  }
  check_mentions(result.skipped[9].reason, {"unknown type"});
  check_error(ErrorCode::not_found, {"absent.md"}, [&] { read({folder.path() / "absent.md"}); });
}

TEST_CASE("a file that cannot be read is an error even in a folder") {
  const TempDirectory folder;
  folder.write("a.txt", "Text.");
  folder.write("b.txt", "Text.");
  const auto remove_next = [&](Document&& /*document*/) { fs::remove(folder.path() / "b.txt"); };
  check_error(ErrorCode::not_found, {"b.txt: cannot open"},
              [&] { read_sources({&folder.path(), 1}, remove_next); });
}

TEST_CASE("the sink's exceptions and a cancellation pass through, and progress ends at the total") {
  const TempDirectory folder;
  folder.write("a.jsonl", kRecords);
  folder.write("b.json", kSquad);
  const auto refuse = [](Document&& /*document*/) { fail(ErrorCode::bad_file, "mine"); };
  CHECK_THROWS_WITH(read_sources({&folder.path(), 1}, refuse), "mine");
  Cancellation cancellation;
  check_error(ErrorCode::cancelled, {"cancelled"}, [&] {
    read_sources({&folder.path(), 1}, [&](Document&& /*document*/) { cancellation.cancel(); },
                 {.cancellation = &cancellation});
  });
  std::size_t last = 0;
  read({folder.path()}, {.progress = [&](std::string_view, std::size_t done, std::size_t total) {
         CHECK((done >= last && done <= total));
         last = done;
       }});
  CHECK(last == kRecords.size() + kSquad.size());
}

TEST_CASE("a damaged file is read or skipped, and its origins stay in it") {
  std::mt19937 random(1);
  for (const auto& [name, sample] : {std::pair{"a.md", kMarkdown},
                                     {"a.html", kHtml},
                                     {"a.jsonl", kRecords},
                                     {"a.json", kSquad}}) {
    const TempDirectory folder;
    for (int round = 0; round < 1000; ++round) {
      const std::string file = mutate(std::string(sample), random);
      folder.write(name, file);
      const Result result = read({folder.path()});
      INFO(file);
      REQUIRE(result.documents.empty() != result.skipped.empty());
      for (const Document& document : result.documents) {
        for (const Section& section : document.sections) {
          check_utf8(document.title + section.heading + section.text);
          if (valid_utf8_prefix(file) == file.size()) check_origins(file, section);
        }
      }
    }
  }
}

}  // namespace
}  // namespace askwell::test::sources_suite
