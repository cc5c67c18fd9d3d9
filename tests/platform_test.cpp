// What each operating system's files in src/support must do alike.
#include "askwell/faq/faq.hpp"
#include "askwell/faq/training.hpp"
#include "askwell/model/hub.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/search/index.hpp"
#include "askwell/search/index_builder.hpp"
#include "support/atomic_file.hpp"
#include "support/helpers.hpp"
#include "support/locked_folder.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::platform_suite {
namespace {

namespace fs = std::filesystem;

/// No code page has all of its letters, and one takes two units of UTF-16.
struct ForeignFolder {
  ForeignFolder() { fs::create_directory(folder); }

  [[nodiscard]] std::ptrdiff_t files() const {
    return std::distance(fs::directory_iterator(folder), {});
  }

  TempDirectory parent;
  fs::path folder = parent.path() / u8"żółć 苏州 🍞";
  fs::path file = folder / u8"café.akw";
};

TEST_CASE_FIXTURE(ForeignFolder, "a mapped file is replaced, and its readers keep what they had") {
  const std::string binary("a\n\r\n\x1a\0b", 7);
  write_file(file, {binary});
  const std::string stamp = file_stamp(file);
  {
    const SharedBytes first = map_file(file);
    write_file(file, {"second", "!"});
    const SharedBytes second = map_file(file);
    write_file(file, {});
    CHECK((first.view == binary));
    CHECK((second.view == "second!"));
    CHECK(file_stamp(file) != stamp);
  }
  CHECK(map_file(file).view.empty());
  CHECK(files() == 1);
}

TEST_CASE_FIXTURE(ForeignFolder, "only temporary files that nobody is writing are removed") {
  write_file(file, {"old"});
  std::ofstream(folder / u8"café.akw.0123abcd.tmp") << "left by a kill";
  {
    AtomicFile unfinished(file);
    unfinished.write("lost");
    AtomicFile alive(file);
    alive.write("new");
    CHECK(files() == 4);
    AtomicFile::remove_abandoned(file);
    CHECK(files() == 3);
    CHECK((map_file(file).view == "old"));
    alive.commit();
  }
  CHECK((map_file(file).view == "new"));
  CHECK(files() == 1);
}

TEST_CASE_FIXTURE(ForeignFolder, "errors have the same codes everywhere, and name the file") {
  check_error(ErrorCode::not_found, {"苏州", "café.akw"}, [&] { map_file(file); });
  check_error(ErrorCode::not_found, {"café.akw"}, [&] { file_stamp(file); });
  check_error(ErrorCode::not_found, {"cannot save"}, [&] { write_file(file / "below", {"a"}); });
  check_error(ErrorCode::io, {"🍞", "not a regular file"}, [&] { map_file(folder); });
  check_error(ErrorCode::io, {"🍞"}, [&] { write_file(folder, {"a"}); });
  check_error(ErrorCode::io, {"is a folder"}, [&] { check_output(folder.string(), {}); });
  CHECK(std::distance(fs::directory_iterator(parent.path()), {}) == 1);
}

TEST_CASE_FIXTURE(ForeignFolder, "a folder has one holder at a time") {
  std::optional<LockedFolder> held(std::in_place, folder / "new", "test");
  check_error(ErrorCode::io, {"another test"},
              [&] { return LockedFolder(folder / "new", "test"); });
  held.reset();
  CHECK_NOTHROW(LockedFolder(folder / "new", "test"));
}

TEST_CASE_FIXTURE(ForeignFolder, "a reader answers from a folder that is named in UTF-8") {
  keyword_model().write(folder / u8"modèle");
  const ScopedVariable home("HOME", folder.string());
  const ScopedVariable profile("USERPROFILE", folder.string());
  const ScopedVariable cache("ASKWELL_CACHE", "~/pamięć");
  for (int load = 0; load < 2; ++load) {
    Reader reader(Model::load((folder / u8"modèle").string()));
    CHECK(reader.ask("Where?", "We met in 苏州 last year.").best().text == "苏州");
  }
  CHECK(std::distance(fs::directory_iterator(folder / u8"pamięć"), {}) == 1);
}

TEST_CASE("the embedded adapter holds its files byte for byte") {
  const fs::path models = fs::path(ASKWELL_TEST_DATA).parent_path().parent_path() / "models";
  const TempDirectory hub;
  const ScopedVariable variable("HF_HUB_CACHE", hub.path().string());
  const HubModel base = HubModel::parse(ModelFiles::base_of(kDefaultReader).value()).value();
  for (const PinnedFile& pinned : base.pin->files)
    hub.write((base.repository() / "snapshots" / base.revision / pinned.name).string(), "");
  const ModelFiles embedded(kDefaultReader);
  for (const std::string_view name :
       {kAdapterConfigFile, kAdapterWeightsFile, kReaderSettingsFile, kReaderTensorsFile}) {
    CHECK((embedded.require(name).view == map_file(models / "reader" / name).view));
  }
}

TEST_CASE_FIXTURE(ForeignFolder, "each classifier is trained, saved, loaded and asked") {
  const FaqData data{{{"lost", "Freeze it.", {"I lost my card", "my card was stolen"}},
                      {"pin", "Call us.", {"I forgot my pin", "how do I change my pin"}}}};
  for (const Classifier classifier :
       {Classifier::svm, Classifier::knn, Classifier::lfda, Classifier::mlp}) {
    train_faq(data, {.vectoriser = Vectoriser::tfidf,
                     .classifier = classifier,
                     .hyperparameters = {.hidden_units = 16}})
        .save(file);
    Faq faq(FaqModel::load(file));
    CHECK(faq.ask("stolen cards").candidates.front().entry->label == "lost");
    CHECK(faq.ask("changing pins").candidates.front().entry->label == "pin");
  }
}

TEST_CASE("a FAQ that was saved on x86-64 Linux answers") {
  for (const std::string_view classifier : kClassifierNames.names) {
    Faq faq(FaqModel::load(fmt::format("{}/faq-format-1-{}.akw", ASKWELL_TEST_DATA, classifier)));
    const FaqAnswer answer = faq.ask("I lost my card");
    REQUIRE(answer.entry() != nullptr);
    CHECK(answer.entry()->answer == "Freeze it.");
  }
}

TEST_CASE_FIXTURE(ForeignFolder, "an index finds its encoder and its sources by names in UTF-8") {
  const ScopedVariable cache("ASKWELL_CACHE", parent.path().string());
  topic_model().write(folder);
  IndexBuilder builder(file, {use_encoder(Model::load(folder.string()))});
  builder.add({"działy/kolej/a.md", {{"trains"}}});
  builder.add({"działy/zęby/b.md", {{"teeth"}}});
  builder.finish();
  Searcher searcher(Index::open(file));
  CHECK(searcher.search("trains").at(0).passage.source == "działy/kolej/a.md");
  CHECK(searcher.search("trains", 1, {{"source", "./działy/zęby/"}}).at(0).passage.source ==
        "działy/zęby/b.md");
}

}  // namespace
}  // namespace askwell::test::platform_suite
