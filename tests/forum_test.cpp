#include "askwell/formats/forum.hpp"

#include <algorithm>

#include "formats/plain_text.hpp"
#include "support/c_helpers.hpp"
#include "support/gzip.hpp"

namespace askwell::test::forum_suite {
namespace {

namespace fs = std::filesystem;

std::string row(int id, int type, std::string_view body, std::string_view more) {
  const std::string escaped =
      replace_all(replace_all(replace_all(body, "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
  return fmt::format("  <row Id=\"{}\" PostTypeId=\"{}\" Body=\"{}\" {} />\r\n", id, type, escaped,
                     more);
}

std::string question(int id, std::string_view more = "") {
  return row(id, 1, "<p>Why <b>so</b>?</p>", more);
}

std::string answer(int id, int parent, int score, std::string_view body = "<p>So.</p>",
                   std::string_view more = "") {
  return row(id, 2, body, fmt::format(R"(ParentId="{}" Score="{}" {})", parent, score, more));
}

std::string dump_of(const std::string& rows) {
  return "\xEF\xBB\xBF<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n<posts>\r\n" + rows +
         "</posts>";
}

std::vector<ForumThread> threads_of(const fs::path& path, const ForumOptions& options = {}) {
  std::vector<ForumThread> threads;
  read_forum(path, [&](ForumThread&& thread) { threads.push_back(std::move(thread)); }, options);
  return threads;
}

std::string links_of(const fs::path& path, const ForumOptions& options = {}) {
  std::string links;
  for (const ForumThread& thread : threads_of(path, options)) links += thread.link + ' ';
  return links;
}

std::vector<Document> documents_of(const fs::path& path, std::vector<SkippedFile>& skipped) {
  std::vector<Document> documents;
  skipped = read_sources({&path, 1}, [&](Document&& each) { documents.push_back(each); });
  return documents;
}

std::string words(std::size_t count) { return replace_all(std::string(count, 'w'), "w", "tea "); }

std::string mixed_rows() {
  return answer(9, 2, 5) + question(1, R"(AcceptedAnswerId="4")") + question(2) + answer(3, 1, 9) +
         answer(4, 1, -1) + answer(5, 2, 5) + answer(6, 99, 1) + row(7, 5, "A tag wiki", "") +
         question(8) + question(10, R"(AcceptedAnswerId="77")") + answer(11, 10, -3) +
         answer(12, 10, -2);
}

/// One thread for each rule to remove, two for some, and two to keep.
std::string rows_to_select() {
  std::string rows = question(1, R"(Score="3")") + answer(2, 1, 1, words(60));
  int id = 1;
  const auto add = [&](int score, std::string_view title, const std::string& body) {
    id += 2;
    rows += question(
        id, fmt::format(R"(AcceptedAnswerId="{}" Score="{}" Title="{}")", id + 1, score, title));
    rows += answer(id + 1, id, 0, body, R"(OwnerUserId="5")");
  };
  add(0, "A? B?", words(60));
  add(1, "A? B？", words(5));
  for (const std::size_t count : {50, 51, 249, 250}) add(1, "A?", words(count));
  for (const char* markup : {"<a href=\"/q\">a</a>", "<img src=\"a\">", "<code>a</code>"})
    add(1, "A", words(60) + markup);
  return rows;
}

TEST_CASE("a question gets its accepted answer, else its best, wherever that is") {
  const TempDirectory folder;
  const std::string dump = dump_of(mixed_rows());
  std::string wide = "\xFF\xFE";
  for (const char byte : replace_all(dump.substr(3), "utf-8", "utf-16")) wide += {byte, '\0'};
  for (const std::string& path :
       {folder.write("a.xml", dump), write_gzipped(folder, "b.xml.gz", dump),
        folder.write("c.xml", wide), folder.write("d.xml", replace_all(dump, " />", "></row>"))})
    CHECK(links_of(path) == "/a/4 /a/9 /a/12 ");
  const std::string unsorted =
      question(5) + answer(6, 5, 1) + question(1) + question(5) + answer(7, 1, 1) + answer(8, 5, 2);
  CHECK(links_of(folder.write("e.xml", dump_of(unsorted))) == "/a/7 /a/8 ");
}

TEST_CASE("a thread is a document with its credit") {
  const TempDirectory folder;
  const std::string path = folder.write(
      "tea.stackexchange.com/Posts.xml",
      dump_of(
          question(1, R"(Title="Is 1 &lt; 2?" Tags="&lt;a&gt;&lt;b-c&gt;" AcceptedAnswerId="2")") +
          answer(2, 1, 3, "<h2>Yes</h2><p>It &amp; <a href=\"x\">all</a>.</p>",
                 R"(OwnerUserId="5" CreationDate="2018-05-01T23:59:59.000")") +
          question(3, R"(Tags="|d|e|")") +
          answer(4, 3, 0, "So.", R"(OwnerDisplayName="Ann" ContentLicense="CC0")") + question(5) +
          answer(6, 5, 0, replace_all(std::string(200, 'b'), "b", "<b>") + "x")));
  std::vector<SkippedFile> skipped;
  const std::vector<Document> documents = documents_of(folder.path(), skipped);
  REQUIRE(documents.size() == 2);
  CHECK((documents[0].source == path + "#1" && documents[0].title == "Is 1 < 2?"));
  CHECK(documents[0].background == "Why so?");
  CHECK(documents[0].sections.at(0).text == "Yes\n\nIt & all.");
  CHECK(documents[0].metadata == Metadata{{"link", "https://tea.stackexchange.com/a/2"},
                                          {"author", "https://tea.stackexchange.com/users/5"},
                                          {"licence", "CC BY-SA 3.0"},
                                          {"tag", "a"},
                                          {"tag", "b-c"},
                                          {"score", "3"},
                                          {"accepted", "true"}});
  CHECK(Metadata(documents[1].metadata.begin() + 1, documents[1].metadata.end() - 2) ==
        Metadata{{"author", "Ann"}, {"licence", "CC0"}, {"tag", "d"}, {"tag", "e"}});
  REQUIRE(skipped.size() == 1);
  check_mentions(skipped[0].path + skipped[0].reason, {"#5", "post 6", "max_nesting"});
}

TEST_CASE("the site comes from the option or the path, and the licence from the date") {
  const TempDirectory folder;
  const std::string dump = dump_of(question(1) + answer(2, 1, 0));
  CHECK(links_of(folder.write("tea-Posts.xml", dump)) == "https://tea.stackexchange.com/a/2 ");
  CHECK(links_of(folder.write("superuser-Posts.xml", dump)) == "https://superuser.com/a/2 ");
  const std::string path = folder.write("stackoverflow.com-Posts.xml", dump);
  CHECK(links_of(path) == "https://stackoverflow.com/a/2 ");
  CHECK(links_of(path, {.site = "https://Example.org/"}) == "https://example.org/a/2 ");
  check_error(ErrorCode::invalid_argument, {"a b"}, [&] { links_of(path, {.site = "a b"}); });
  for (const auto& [date, version] :
       {std::pair{"2011-04-07", "2.5"}, {"2011-04-08", "3.0"}, {"2018-05-02", "4.0"}}) {
    const std::string created = fmt::format(R"(CreationDate="{}T00:00:00.000")", date);
    folder.write("a.xml", dump_of(question(1) + answer(2, 1, 0, "So.", created)));
    CHECK(threads_of(folder.path() / "a.xml").at(0).licence.ends_with(version));
  }
}

TEST_CASE("each rule counts what it removed, and the kept threads can be read back") {
  const TempDirectory folder;
  const std::string dump = folder.write("Posts.xml", dump_of(rows_to_select()));
  const std::string out = (folder.path() / "kept.jsonl").string();
  askwell_forum_options options{};
  options.size = sizeof options;
  options.out = text(out);
  askwell_forum_report report{};
  report.size = sizeof report;
  REQUIRE(askwell_forum_select(dump.data(), dump.size(), &options, nullptr, &report, nullptr) == 0);
  CHECK(std::vector{report.questions, report.no_accepted_answer, report.low_score,
                    report.several_questions, report.wrong_length, report.links_images_or_code,
                    report.kept} == std::vector<std::size_t>{10, 1, 1, 1, 2, 3, 2});
  std::vector<SkippedFile> skipped;
  const Document first = documents_of(out, skipped).at(0);
  CHECK((first.source == out + "#9" && first.title == "A?" && first.background == "Why so?"));
  CHECK(first.metadata ==
        Metadata{{"link", "/a/10"}, {"author", "/users/5"}, {"licence", "CC BY-SA"}});

  const std::string before = read_text(out);
  folder.write("Posts.xml", "<posts><row");
  check_status(ASKWELL_BAD_FILE, "cut short", [&](askwell_error** error) {
    return askwell_forum_select(dump.data(), dump.size(), &options, nullptr, nullptr, error);
  });
  CHECK(read_text(out) == before);
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);
  check_error(ErrorCode::invalid_argument, {"lost"}, [&] { save_selected_threads(dump, dump); });
}

TEST_CASE("a fault in a dump is placed, and none of its threads is given") {
  const TempDirectory folder;
  const auto refuses = [&](ErrorCode code, std::string_view cause, const std::string& bytes) {
    const std::string path = folder.write("a.xml", bytes);
    check_error(code, {"a.xml", cause}, [&] {
      read_forum(path, [](ForumThread&& /*thread*/) { FAIL("a thread was given"); },
                 {.limits = {.max_passage_bytes = 1000}});
    });
  };
  const std::string good = question(1) + answer(2, 1, 0);
  refuses(ErrorCode::bad_file, "line 5: not valid XML", dump_of(good + "<row Id=3/>"));
  refuses(ErrorCode::bad_file, "line 5: Score", dump_of(good + question(3, R"(Score="x")")));
  refuses(ErrorCode::bad_file, "DOCTYPE", "<!DOCTYPE posts [<!ENTITY a \"b\">]><posts/>");
  refuses(ErrorCode::unsupported, "<users>", "<users/>");
  refuses(ErrorCode::limit_exceeded, "line 5: the row",
          dump_of(good + answer(3, 1, 0, words(300))));
  refuses(ErrorCode::limit_exceeded, "max_passage_bytes", "<posts><row Body=\"" + words(99'000));
}

TEST_CASE("max_file_bytes bounds only a dump that must be copied") {
  const TempDirectory folder;
  const ForumOptions options{.limits = {.max_file_bytes = 100}};
  const std::string dump = dump_of(mixed_rows());
  CHECK(threads_of(folder.write("a.xml", dump), options).size() == 3);
  check_error(ErrorCode::limit_exceeded, {"unpack it", "max_file_bytes"},
              [&] { threads_of(write_gzipped(folder, "a.xml.gz", dump), options); });
}

TEST_CASE("the sink's exceptions and a cancellation pass through a dump") {
  const TempDirectory folder;
  const std::string path = folder.write("a.xml", dump_of(rows_to_select()));
  const auto refuse = [](auto&& /*thread*/) { fail(ErrorCode::bad_file, "mine"); };
  CHECK_THROWS_WITH(read_sources({&folder.path(), 1}, refuse), "mine");
  CHECK_THROWS_WITH(select_threads(path, refuse), "mine");
  Cancellation cancellation;
  cancellation.cancel();
  check_error(ErrorCode::cancelled, {"cancelled"},
              [&] { threads_of(path, {.cancellation = &cancellation}); });
}

TEST_CASE("a damaged dump is read or skipped") {
  const TempDirectory folder;
  std::mt19937 random(1);
  int read = 0;
  for (int round = 0; round < 2000; ++round) {
    folder.write("a.xml", mutate(dump_of(mixed_rows()), random));
    std::vector<SkippedFile> skipped;
    const bool any = !documents_of(folder.path(), skipped).empty();
    REQUIRE((any || !skipped.empty()));
    read += any ? 1 : 0;
  }
  CHECK((read > 100 && read < 1900));
}

}  // namespace
}  // namespace askwell::test::forum_suite
