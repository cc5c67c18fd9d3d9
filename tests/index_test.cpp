#include "askwell/search/index.hpp"

#include <cstring>
#include <numeric>
#include <set>

#include "askwell/search/index_builder.hpp"
#include "search/index_writer.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::index_suite {
namespace {

const EncoderSource& encoder() {
  static const EncoderSource source =
      use_encoder(TinyModel({.hidden = 24, .intermediate = 16, .layers = 1}).load());
  return source;
}

std::string random_text(std::mt19937& random, std::size_t words) {
  constexpr std::array kWords = {"tide",     "é",    "mill.", "卡片", "\n",
                                 "\r\n\r\n", "loaf", "Ann: ", "\n\n", "net"};
  std::string text;
  const std::size_t kinds = 1 + random() % kWords.size();
  const char* gap = random() % 8 == 0 ? "" : " ";
  for (std::size_t i = 0; i < words; ++i) text.append(kWords[random() % kinds]).append(gap);
  return text;
}

TEST_CASE("passages hold all of the text, fit a window, and cite their place in the file") {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::string before = "# Heading\n\n";
    const std::string text = random_text(random, 1 + random() % 1500);
    const std::string file = before + text;
    std::size_t covered = before.size();
    for (const SourcePassage& passage :
         split_into_passages({"f", {{text, "Heading", {{0, before.size(), file.size(), 3}}}}})) {
      REQUIRE(passage.text().size() <= 1500);
      REQUIRE(valid_utf8_prefix(passage.text()) == passage.text().size());
      const Citation whole = cite(passage, {0, passage.text().size()});
      REQUIRE(trim(file.substr(covered, whole.start - covered)).empty());
      covered = whole.end;
      const std::size_t start = random() % passage.text().size();
      const Citation part = cite(passage, {start, passage.text().size()});
      REQUIRE(file.substr(part.start, part.end - part.start) == passage.text().substr(start));
      REQUIRE(part.line == 1 + std::ranges::count(file.substr(0, part.start), '\n'));
    }
    REQUIRE(trim(file.substr(covered)).empty());
  }
}

TEST_CASE("a cut prefers a paragraph to a sentence, and an entity is cited whole") {
  std::string sentences;
  for (int i = 0; i < 25; ++i) sentences += "The tide turns at six. ";
  const auto passages =
      split_into_passages(text_document("f", sentences + "\n\n" + sentences + sentences));
  REQUIRE(passages.size() == 2);
  CHECK(passages[0].text() == std::string(trim(sentences)));
  CHECK(cite(passages[1], {4, 8}).start == sentences.size() + 6);

  // <p>fish &amp; chips</p>
  const Section section{"fish & chips", "", {{0, 3, 8, 1}, {5, 8, 13, 1}, {6, 13, 19, 1}}};
  const Citation cited = cite(split_into_passages({"f", {section}}).at(0), {2, 6});
  CHECK((cited.start == 5 && cited.end == 13));
}

TEST_CASE("a transcript is cut between utterances, which keep their numbers") {
  std::string text;
  for (int i = 0; i < 100; ++i)
    text += fmt::format("{}: I think it was {}. Yes, I am sure.\n", i % 2 == 0 ? "Ann" : "Bob", i);
  const auto passages = split_into_passages(text_document("f", text));
  CHECK(passages.size() > 2);
  for (const SourcePassage& passage : passages)
    CHECK(passage.text().substr(3).starts_with(
        fmt::format(": I think it was {}.", passage.first_utterance.value())));
}

struct Library {
  IndexSummary build(const std::vector<Document>& documents, bool keep = false,
                     const std::string& removed = "") const {
    IndexBuilder builder(path, {encoder(), keep});
    for (const Document& document : documents) builder.add(document);
    if (!removed.empty()) CHECK(builder.remove(removed));
    return builder.finish();
  }

  [[nodiscard]] std::string sources(std::string_view question, std::size_t top,
                                    const Filter& filter = {}) const {
    std::string found;
    for (const Hit& hit : Searcher(Index::open(path, encoder())).search(question, top, filter)) {
      CHECK(passes(hit.passage, filter));
      found += hit.passage.source + " ";
    }
    return found;
  }

  [[nodiscard]] std::string bytes() const { return std::string(map_file(path).view); }

  TempDirectory folder;
  std::filesystem::path path = folder.path() / "kb.akw";
  std::vector<Document> shelf = {
      {"a/ovens.md",
       {{"Ovens are repaired in March."}},
       "",
       "",
       {{"team", "bakers"}, {"year", "1"}}},
      {"a/keys.md",
       {{"The spare key hangs by the clock."}},
       "",
       "",
       {{"team", "office"}, {"year", "1"}}},
      {"b.jsonl#7",
       {{"Twenty sacks, weekly."}},
       "Flour orders",
       "from the mill",
       {{"team", "bakers"}, {"year", "2"}}},
  };
};

TEST_CASE_FIXTURE(Library, "words are found in any form, in the title and in the background") {
  build(shelf);
  CHECK(sources("repairing an OVEN", 1) == "a/ovens.md ");
  CHECK(sources("ordering flour", 1) == "b.jsonl#7 ");
  CHECK(sources("mills", 1) == "b.jsonl#7 ");
  CHECK(sources("clóck", 99).size() == 31);
  check_error(ErrorCode::invalid_argument, {"question", "empty"}, [&] { return sources(" ", 1); });
}

TEST_CASE_FIXTURE(Library, "a filter wants one value of each name") {
  build(shelf);
  CHECK(sources("oven", 9, {{"team", "bakers"}}) == "a/ovens.md b.jsonl#7 ");
  CHECK(sources("key", 9, {{"team", "bakers"}, {"team", "office"}, {"year", "1"}}) ==
        "a/keys.md a/ovens.md ");
  CHECK(sources("key", 9, {{"source", "a/"}}) == "a/keys.md a/ovens.md ");
  CHECK(sources("key", 9, {{"source", "b.jsonl"}}) == "b.jsonl#7 ");
  CHECK(sources("key", 9, {{"source", "a/key"}}).empty());
  build({text_document("a#/x.md", "One."), text_document("a#y.md", "Two.")}, true);
  CHECK(sources("key", 9, {{"source", "./a"}}) == "a/keys.md a/ovens.md ");
  CHECK_FALSE(passes(split_into_passages(shelf[0]).at(0), {{"team", "bakers"}, {"year", "2"}}));
}

TEST_CASE_FIXTURE(Library, "copies of a text take one place among the hits") {
  for (int i = 0; i < 100; ++i)
    shelf.push_back(text_document(fmt::format("copy{}", i), "The spare key hangs by the clock."));
  build(shelf);
  CHECK(sources("spare key", 3).size() == 31);
}

TEST_CASE_FIXTURE(
    Library, "an update embeds only what changed, and gives the file that a fresh build does") {
  CHECK(build(shelf).embedded == 3);
  const Index opened = Index::open(path, encoder());
  shelf[0].sections[0].text = "Ovens are repaired in April.";
  shelf[1].source = "moved.md";
  shelf.push_back(text_document("new", "clock"));
  const IndexSummary summary = build(shelf);
  CHECK((summary.passages == 4 && summary.embedded == 2 && summary.removed == 1));
  CHECK(opened.passage(0).text() == "Ovens are repaired in March.");
  const std::string updated = bytes();
  std::filesystem::remove(path);
  build(shelf);
  CHECK((bytes() == updated));

  const IndexSummary edited = build({text_document("new", "Lunch is at one.")}, true, "b.jsonl");
  CHECK((edited.passages == 3 && edited.embedded == 1 && edited.removed == 1));
  CHECK(sources("oven", 9, {{"team", "bakers"}}) == "a/ovens.md ");
}

TEST_CASE_FIXTURE(Library, "a build that does not finish leaves the old index, and nothing else") {
  build(shelf);
  const std::string before = bytes();
  folder.write("kb.akw.0123abcd.tmp", "left by a kill");
  {
    IndexBuilder builder(path, {encoder()});
    for (int i = 0; i < 300; ++i) builder.add(text_document("f", std::to_string(i)));
    check_error(ErrorCode::invalid_text, {"bad", "UTF-8"},
                [&] { builder.add(text_document("bad", "\xff")); });
  }
  check_error(ErrorCode::invalid_argument, {"no text to index"},
              [&] { build({text_document("blank", " \u200b")}); });
  CHECK((bytes() == before));
  const std::filesystem::directory_iterator files(folder.path());
  CHECK(std::distance(begin(files), end(files)) == 1);

  IndexBuilder slow(path, {encoder(), true});
  build({shelf[0]});
  check_error(ErrorCode::io, {"changed it meanwhile"}, [&] { slow.finish(); });
  check_error(ErrorCode::invalid_argument, {"has finished"}, [&] { slow.add(shelf[0]); });
  folder.write("kb.akw", "my notes");
  check_error(ErrorCode::invalid_argument, {"not an index"}, [&] { build(shelf); });
}

TEST_CASE_FIXTURE(Library,
                  "another encoder is refused for searching, and embeds everything again") {
  build(shelf);
  const EncoderSource other = use_encoder(TinyModel().load());
  check_error(ErrorCode::invalid_argument, {"kb.akw", "not that encoder"},
              [&] { Index::open(path, other); });
  CHECK(IndexBuilder(path, {other, true}).finish().embedded == 3);
}

TEST_CASE_FIXTURE(Library, "search over several segments is exact, on any number of threads") {
  const std::shared_ptr<const Model> model = encoder()("");
  std::mt19937 random(1);
  std::vector<std::vector<float>> vectors(search::kSegmentPassages + 700, std::vector<float>(24));
  search::IndexWriter writer(path, {"tiny", model->identity(), 24});
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    for (float& value : vectors[i]) value = static_cast<float>(random() % 255) / 1270 - 0.1F;
    vectors[i][i % 24] = 0.1F;  // Every value is then a whole number of steps.
    writer.add({"f", "", {}, "", {fmt::format("w{}", i)}},
               search::QuantizedVector(vectors[i]).stored());
  }
  writer.commit();
  for (const std::size_t threads : {1, 3}) {
    Searcher searcher(Index::open(path, encoder()), {{threads}});
    const SearchQuery query = searcher.prepare("unknown");
    std::multiset<float, std::greater<>> cosines;
    for (const auto& vector : vectors)
      cosines.insert(std::inner_product(vector.begin(), vector.end(), query.vector.begin(), 0.0F));
    auto expected = cosines.begin();
    for (const Hit& hit : searcher.search(query, 50))
      CHECK(hit.cosine == doctest::Approx(*expected++));
    CHECK(searcher.search(SearchQuery{std::vector<float>(24), searcher.prepare("w17000").terms}, 1)
              .at(0)
              .number == 17000);
  }
}

TEST_CASE_FIXTURE(Library, "a damaged index is refused, and a forged one does no harm") {
  build(shelf);
  const std::string whole = bytes();
  search::IndexTrailer trailer;
  std::memcpy(&trailer, &whole[whole.size() - sizeof trailer], sizeof trailer);
  std::mt19937 random(2);
  int answered = 0;
  for (int round = 0; round < 600; ++round) {
    std::string file = whole;
    file[16 + random() % (file.size() - 32)] ^= static_cast<char>(1 + random() % 255);
    const bool forged = round % 3 != 0;
    if (forged) {
      // The one block's checksum ends the directory, whose own ends the file.
      const std::size_t end = file.size() - sizeof trailer;
      const std::size_t body = end - trailer.directory_bytes;
      const auto put = [&](std::size_t at, std::uint64_t hash) {
        std::memcpy(&file[at], &hash, sizeof hash);
      };
      put(end - 8, hash_bytes(file.substr(0, body)));
      put(end + 8, hash_bytes(file.substr(body, trailer.directory_bytes)));
    }
    folder.write("kb.akw", file);
    try {
      for (const Hit& hit : Searcher(Index::open(path, encoder()), {{1}}).search("spare key"))
        cite(hit.passage, {0, hit.passage.text().size()});
      CHECK(forged);
      ++answered;
    } catch (const Error& error) {
      CHECK(std::string_view(error.what()).size() > 10);
    }
  }
  CHECK(answered > 100);
  folder.write("kb.akw", whole.substr(0, whole.size() - 1));
  check_error(ErrorCode::bad_file, {"kb.akw", "truncated"}, [&] { return sources("key", 1); });
}

// The file names its encoder by a hash of random weights, whose last bits come from glibc's log.
#ifdef __GLIBC__
TEST_CASE_FIXTURE(Library, "an index of format 1 opens") {
  path = ASKWELL_TEST_DATA "/index-format-1.akw";
  CHECK(sources("ordering flour", 9, {{"year", "2"}}) == "b.jsonl#7 ");
  const Hit hit =
      Searcher(Index::open(path, encoder())).search("Ovens are repaired in March.").at(0);
  CHECK((hit.cosine > 0.99F && hit.lexical > 0.4F && hit.passage.metadata == shelf[0].metadata));
  CHECK(Index::open(path, encoder()).find(hit.passage.key(), "a/ovens.md") == 0);
}
#endif

}  // namespace
}  // namespace askwell::test::index_suite
