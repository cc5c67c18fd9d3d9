#include <algorithm>
#include <utility>

#include "formats/csv_rows.hpp"
#include "formats/plain_text.hpp"
#include "formats/reading/csv_cells.hpp"
#include "formats/reading/export.hpp"
#include "formats/reading/places.hpp"

namespace askwell::reading {
namespace {

constexpr std::size_t kColumnsOfReference = kCsvColumns - kSingleCsvColumns;

class ExportedRow {
 public:
  explicit ExportedRow(std::size_t references)
      : cells_(kSingleCsvColumns + references * kColumnsOfReference) {}

  std::string& at(CsvColumn column, std::size_t reference = 0) {
    return cells_[static_cast<std::size_t>(column) + reference * kColumnsOfReference];
  }

  void append_to(std::string& file) const {
    for (const std::string& cell : cells_) {
      if (&cell != cells_.data()) file += ',';
      // No text file holds a NUL. One code point for another keeps the offsets.
      if (!cell.empty())
        append_quoted_cell(file, guard_formula(replace_all(cell, {"\0", 1}, "\uFFFD")));
    }
    file += "\r\n";
  }

 private:
  std::vector<std::string> cells_;
};

std::string csv_header(std::size_t references) {
  std::string header(kByteOrderMark);  // Without it, Excel does not read UTF-8.
  for (const std::string_view name : kCsvColumnNames.names) header.append(name).append(",");
  for (std::size_t number = 2; number <= references; ++number) {
    for (std::size_t i = kSingleCsvColumns; i < kCsvColumns; ++i)
      header += fmt::format("{}_{},", kCsvColumnNames.names[i], number);
  }
  header.pop_back();
  return header + "\r\n";
}

std::string utterances_cell(std::span<const Utterance> utterances, const CodePoints& code_points) {
  std::string cell;
  for (const auto& [speaker, said] : utterances) {
    cell +=
        fmt::format("{}{} {} {} {}", cell.empty() ? "" : " / ",
                    code_points.count_before(speaker.start), code_points.count_before(speaker.end),
                    code_points.count_before(said.start), code_points.count_before(said.end));
  }
  return cell;
}

void fill_question(ExportedRow& row, const ExportedQuestion& question, std::string_view passage,
                   const CodePoints& code_points) {
  const auto start_cell = [&](TextRange place) {
    return place.start == place.end ? std::string(kNoPlace)
                                    : std::to_string(code_points.count_before(place.start));
  };
  const LabelledQuestion& labels = *question.labels;
  row.at(CsvColumn::id) = labels.id;
  row.at(CsvColumn::turn) = std::to_string(labels.turn + 1);
  row.at(CsvColumn::question) = labels.text;
  row.at(CsvColumn::wording) = labels.wording;
  row.at(CsvColumn::type) = labels.type;
  if (labels.affirmation) row.at(CsvColumn::affirmation) = kAffirmationNames[*labels.affirmation];
  if (labels.continuation)
    row.at(CsvColumn::continuation) = kContinuationNames[*labels.continuation];
  if (labels.given != first_place(labels)) {
    row.at(CsvColumn::given) = text_at(passage, labels.given);
    row.at(CsvColumn::given_start) = start_cell(labels.given);
  }
  for (std::size_t i = 0; i < question.references.size(); ++i) {
    const Reference& reference = question.references[i];
    row.at(CsvColumn::answer, i) = reference.text;
    row.at(CsvColumn::answer_start, i) = start_cell(reference.place.value_or(TextRange{}));
    if (!reference.place && reference.utterance)
      row.at(CsvColumn::answer_utterance, i) = std::to_string(*reference.utterance);
  }
}

std::size_t most_references(std::span<const ExportedPassage> passages) {
  std::size_t most = 1;
  for (const ExportedPassage& passage : passages) {
    for (const ExportedDialogue& dialogue : passage.dialogues) {
      for (const ExportedQuestion& question : dialogue)
        most = std::max(most, question.references.size());
    }
  }
  return most;
}

}  // namespace

std::string write_csv(std::span<const ExportedPassage> passages, ReadingFormat metrics) {
  const std::size_t references = most_references(passages);
  std::string file = csv_header(references);
  std::size_t passage_number = 0;
  std::size_t dialogue_number = 0;
  for (const ExportedPassage& passage : passages) {
    const CodePoints code_points(passage.text);
    // Every row has all of this, so that rows can be sorted and deleted.
    ExportedRow shared(references);
    shared.at(CsvColumn::passage_id) = std::to_string(++passage_number);
    shared.at(CsvColumn::title) = passage.title;
    shared.at(CsvColumn::background) = passage.background;
    shared.at(CsvColumn::passage) = passage.text;
    shared.at(CsvColumn::format) = kReadingFormatNames[metrics];
    shared.at(CsvColumn::line_ends) = describe_line_ends(passage.text);
    shared.at(CsvColumn::utterances) = utterances_cell(passage.utterances, code_points);
    if (passage.dialogues.empty()) shared.append_to(file);
    for (const ExportedDialogue& dialogue : passage.dialogues) {
      shared.at(CsvColumn::dialogue) = std::to_string(++dialogue_number);
      for (const ExportedQuestion& question : dialogue) {
        ExportedRow row = shared;
        fill_question(row, question, passage.text, code_points);
        row.append_to(file);
      }
    }
  }
  return file;
}

}  // namespace askwell::reading
