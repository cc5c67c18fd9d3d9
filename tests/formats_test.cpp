#include <zlib.h>

#include "askwell/formats/prediction_files.hpp"
#include "askwell/formats/squad.hpp"
#include "askwell/support/files.hpp"
#include "support/helpers.hpp"

namespace askwell::test::formats_suite {
namespace {

constexpr std::string_view kSquad = R"({"data": [{"paragraphs": [{"context": "Gate B12.", "qas": [
  {"id": "a", "question": "Which?", "answers": [{"text": "B12"}, {"text": "Gate B12"}]},
  {"id": 7, "question": "Who?", "answers": [], "is_impossible": true}]}]}]})";

std::string write_gzip(const TempDirectory& folder, std::string_view text) {
  std::string path = (folder.path() / "data.gz").string();
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return path;
}

TEST_CASE("text in any encoding becomes UTF-8") {
  CHECK(decode_text("Le caf\xe9 est d\xe9j\xe0 ferm\xe9, h\xe9las.") ==
        "Le café est déjà fermé, hélas.");
  CHECK(decode_text(std::string("\xff\xfe"
                                "h\0\xe9\0",
                                6)) == "hé");
  CHECK(decode_text("\xe4\xe0", "windows-1251") == "да");
  check_error(ErrorCode::invalid_text, {"line 2", "byte 3"},
              [] { return decode_text("a\nb\xff", "utf-8"); });
  check_error(ErrorCode::invalid_text, {"line 2"},
              [] { return decode_text("a\n\xf7\xa0\xa0\xa0", "utf-8"); });
  check_error(ErrorCode::invalid_text, {"NUL"},
              [] { return decode_text(std::string("h\0i\0", 4)); });
  check_error(ErrorCode::invalid_argument, {"klingon"}, [] { return decode_text("a", "klingon"); });
}

TEST_CASE("a UTF-8 passage keeps every byte, so that offsets fit the file") {
  const TempDirectory folder;
  const std::string path = folder.write("p.txt", "\xEF\xBB\xBFone\r\n");
  CHECK(read_passage(path) == "\xEF\xBB\xBFone\r\n");
  CHECK(read_text(path) == "one\r\n");
  check_error(ErrorCode::invalid_argument, {"blank.txt", "empty"},
              [&] { return read_passage(folder.write("blank.txt", " \n")); });
  check_error(ErrorCode::not_found, {"absent.txt"},
              [&] { return read_passage(folder.path() / "absent.txt"); });
  check_error(ErrorCode::io, {"directory"}, [&] { return read_passage(folder.path()); });
}

TEST_CASE("limits are refused by name, also after unpacking") {
  const TempDirectory folder;
  const ReadOptions small{.limits = {.max_passage_bytes = 1000, .max_file_bytes = 1000}};
  check_error(ErrorCode::limit_exceeded, {"max_passage_bytes"},
              [&] { return read_passage("/dev/zero", small); });
  check_error(ErrorCode::limit_exceeded, {"data.gz", "max_file_bytes"},
              [&] { return read_squad(write_gzip(folder, std::string(9999, ' ')), small); });
  check_error(ErrorCode::limit_exceeded, {"max_nesting"},
              [] { return parse_reading_set(std::string(129, '[')); });
}

TEST_CASE("SQuAD files are read plain or gzipped, and predictions written") {
  const TempDirectory folder;
  for (const std::string& path : {folder.write("data.json", kSquad), write_gzip(folder, kSquad)}) {
    const ReadingSet data = read_squad(path);
    REQUIRE(data.questions.size() == 2);
    CHECK(data.passages == std::vector<std::string>{"Gate B12."});
    CHECK(data.questions[0].references == std::vector<std::string>{"B12", "Gate B12"});
    CHECK(data.questions[1].references.empty());
    write_predictions(folder.path() / "out.json", data, {Prediction{true, "B\"12"}, Prediction{}});
    CHECK(read_text(folder.path() / "out.json") == "{\"7\":\"\",\"a\":\"B\\\"12\"}\n");
  }
  std::filesystem::resize_file(folder.path() / "data.gz", 60);
  check_error(ErrorCode::bad_file, {"data.gz", "end of file"},
              [&] { return read_squad(folder.path() / "data.gz"); });
}

TEST_CASE("a fault in a SQuAD file is placed") {
  const auto refuses = [](std::string_view from, std::string_view to, std::string_view message) {
    std::string text(kSquad);
    check_error(ErrorCode::bad_file, {message},
                [&] { return parse_reading_set(text.replace(text.find(from), from.size(), to)); });
  };
  refuses("\"Who?\"", "5", "data[0]: paragraphs[0]: qas[1]: \"question\" must be a string");
  refuses("Who?", " ", "qas[1]: \"question\" is empty");
  refuses("7", "\"a\"", "'a' is used twice");
  refuses("true", "yes", "line 3");
}

TEST_CASE("a damaged SQuAD file is read or refused") {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    try {
      const ReadingSet data = parse_reading_set(mutate(std::string(kSquad), random));
      REQUIRE(data.questions.back().passage < data.passages.size());
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK((refused > 1000 && refused < 2000));
}

TEST_CASE("writing keeps a link and permissions, and a failure leaves nothing behind") {
  namespace fs = std::filesystem;
  const TempDirectory folder;
  const std::string target = folder.write("target", "old");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(target, folder.path() / "link");
  write_file(folder.path() / "link", {"n", "ew"});
  CHECK(read_text(target) == "new");
  CHECK(fs::status(target).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  check_error(ErrorCode::not_found, {"absent/file"},
              [&] { write_file(folder.path() / "absent/file", {"x"}); });
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);
}

}  // namespace
}  // namespace askwell::test::formats_suite
