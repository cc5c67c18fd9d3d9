// The files that users bring: data sets, FAQs and sources.

#include <set>

#include "askwell/eval/data_statistics.hpp"
#include "askwell/eval/reading_report.hpp"
#include "askwell/formats/faq_files.hpp"
#include "askwell/formats/forum.hpp"
#include "askwell/formats/passage.hpp"
#include "askwell/formats/prediction_files.hpp"
#include "askwell/formats/reading_files.hpp"
#include "askwell/search/passages.hpp"
#include "fuzz/targets.hpp"
#include "fuzz/workspace.hpp"
#include "support/gzip.hpp"
#include "support/zip.hpp"

namespace askwell::fuzz {
namespace {

constexpr Limits kSmallFiles{.max_file_bytes = 1 << 20};

/// What every format keeps of the questions that open a dialogue or stand alone.
std::map<std::string, std::size_t> first_turns(const ReadingSet& data) {
  std::map<std::string, std::size_t> places;
  for (const LabelledQuestion& question : data.questions) {
    if (question.turn == 0) places[question.id] = question.places.size();
  }
  return places;
}

void check_round_trip(const ReadingSet& data, ExportFormat format) {
  const std::string written = write_reading_set(data, format);
  const ReadingSet again = must(fmt::format("{} reads back", kExportFormatNames[format]),
                                [&] { return parse_passage_set(written); });
  promise(first_turns(again).size() == first_turns(data).size(), "questions survive writing");
}

void check_text(std::string_view text) {
  must("what is read is UTF-8", [&] { check_utf8(text); });
}

void check_document(const Document& document) {
  check_text(document.title);
  check_text(document.background);
  for (const auto& [name, value] : document.metadata) check_text(fmt::format("{} {}", name, value));
  for (const Section& section : document.sections) check_text(section.heading + ' ' + section.text);
  for (const SourcePassage& passage : split_into_passages(document)) {
    const Citation citation = cite(passage, {0, passage.text().size()});
    promise(citation.start <= citation.end, "a citation starts before it ends");
  }
}

}  // namespace

void fuzz_data_set(std::string_view input) {
  Files files = split_files(input);
  attempt([&] { (void)parse_conversation_passage(files["data"]); });
  const ReadingSet data = parse_reading_set(decode_text(files["data"]));
  for (std::size_t i = 0; i < data.questions.size(); ++i) {
    for (const Turn& turn : data.history(i)) check_text(turn.answer);
    const std::string& passage = data.passages.at(data.questions[i].passage);
    for (const TextRange place : data.questions[i].places)
      promise(place.start <= place.end && place.end <= passage.size(), "a place is in its passage");
  }
  (void)describe_data(data);
  for (const std::string_view format : kExportFormatNames.names)
    attempt([&] { check_round_trip(data, kExportFormatNames.parse(format)); });
  const Predictions predictions = parse_predictions(files["predictions"], data);
  (void)score_predictions(data, predictions);
  (void)parse_predictions(format_predictions(data, predictions), data);
}

void seed_data_set(Seeds& seeds) {
  for (const std::string& seed : Seeds(seeds)) {
    attempt([&] {
      const ReadingSet data = parse_reading_set(split_files(seed)["data"]);
      for (const std::string_view format : kExportFormatNames.names) {
        const std::string written = write_reading_set(data, kExportFormatNames.parse(format));
        const ReadingSet again = parse_reading_set(written);
        const Predictions guesses(again.questions.size(), Prediction{true, "at 9"});
        seeds.push_back(
            join_files({{"data", written}, {"predictions", format_predictions(again, guesses)}}));
      }
    });
  }
}

void fuzz_faq_import(std::string_view input) {
  const std::array paths{lay_out(split_files(input))};
  const FaqData data = read_faq(paths, {.input = {.limits = kSmallFiles}}).data;
  std::set<std::string_view> labels;
  for (const FaqEntry& entry : data.entries) {
    promise(!entry.label.empty() && labels.insert(entry.label).second, "labels differ");
    check_text(entry.label + ' ' + entry.answer);
    for (const std::string& question : entry.questions) check_text(question);
    for (const auto& [name, value] : entry.metadata) check_text(fmt::format("{} {}", name, value));
  }
}

void fuzz_sources(std::string_view input) {
  const std::array paths{lay_out(split_files(input))};
  attempt([&] { select_threads(paths[0] / "Posts.xml", {}, {kSmallFiles}); });
  read_sources(paths, check_document, {.input = {.limits = kSmallFiles}});
}

void seed_packed(Seeds& seeds) {
  const test::TempDirectory folder;
  for (const std::string& seed : Seeds(seeds)) {
    const Files files = split_files(seed);
    const auto& [name, bytes] = *files.begin();
    if (files.size() > 1) {
      seeds.push_back(join_files({{"packed.zip", test::zipped(files)}}));
    } else if (name.ends_with(".xml") || name.ends_with(".csv")) {
      const auto packed = test::write_gzipped(folder, "packed.gz", bytes);
      seeds.push_back(join_files({{name + ".gz", std::string(map_file(packed).view)}}));
    }
  }
  seeds.push_back(join_files({{"latin.txt", "q,a\nO\xF9 est le caf\xE9?,Il est l\xE0."}}));
  seeds.push_back(join_files({{"wide.txt", {"\xFF\xFEq\0?\0,\0\xE9\0", 10}}}));
}

}  // namespace askwell::fuzz
