#include "formats/reading/csv_reader.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "formats/plain_text.hpp"
#include "formats/reading/csv_table.hpp"
#include "formats/reading/quotations.hpp"

namespace askwell::reading {
namespace {

std::vector<Utterance> parse_utterances(std::string_view cell, std::string_view passage,
                                        const CodePoints& code_points) {
  std::vector<Utterance> utterances;
  for (const std::string_view item : split_at(cell, "/")) {
    std::vector<std::size_t> bytes;
    for (const std::string_view offset : split_at(item, " "))
      bytes.push_back(code_points.byte_of(whole_number(offset)));
    if (bytes.size() != 4) fail(ErrorCode::bad_file, "'{}' is not four offsets", excerpt(item));
    utterances.push_back({{bytes[0], bytes[1]}, {bytes[2], bytes[3]}});
  }
  if (!lie_in_order(passage, utterances)) fail(ErrorCode::bad_file, "they are not in order");
  return utterances;
}

class CsvSetReader {
 public:
  explicit CsvSetReader(std::string_view text) : table_(text) {
    // `code_points_` points into the passages, so they must not move.
    data_.passages.reserve(table_.rows().size());
  }

  ReadingSet read() && {
    for (const CsvRow& row : table_.rows())
      with_place([&] { return fmt::format("line {}", row.line); }, [&] { add_row(row); });
    data_.format = format_.value_or(ReadingFormat::squad);
    for (std::vector<AskedTurn>& dialogue : dialogues_) add_dialogue(dialogue);
    return std::move(data_);
  }

 private:
  struct AskedTurn {
    LabelledQuestion question;
    std::optional<std::size_t> number;
    std::size_t line;
  };

  /// Runs `action`, naming the column in any error.
  template <class Action>
  static auto in_column(CsvColumn column, const Action& action) {
    return with_place([&] { return kCsvColumnNames[column]; }, action);
  }

  template <class Enum, std::size_t Count>
  [[nodiscard]] std::optional<Enum> choice(const CsvRow& row, CsvColumn column,
                                           const Names<Enum, Count>& names) const {
    const std::string word = table_.word(row, {column});
    if (word.empty()) return std::nullopt;
    try {
      return names.parse(excerpt(word));
    } catch (const Error& error) {
      fail(ErrorCode::bad_file, "{}", error.what());
    }
  }

  void add_row(const CsvRow& row) {
    if (const auto format = choice(row, CsvColumn::format, kReadingFormatNames)) {
      if (format_.value_or(*format) != *format)
        fail(ErrorCode::bad_file, "the format differs from that of the rows above");
      format_ = format;
    }
    LabelledQuestion question{std::string(table_.text(row, {CsvColumn::id})),
                              std::string(table_.text(row, {CsvColumn::question})),
                              passage_of(row),
                              {}};
    read_answers(row, question);
    if (trim(question.text).empty()) {
      if (!question.references.empty()) fail(ErrorCode::bad_file, "the question is empty");
      // Otherwise a footer, or half of an unquoted cell, would pass for a passage.
      if (table_.word(row, {CsvColumn::passage_id}).empty())
        fail(ErrorCode::bad_file, "the question is empty: a passage alone needs a passage_id");
      return;
    }
    if (trim_spaces(question.id).empty()) question.id = fmt::format("row_{}", ids_.size() + 1);
    if (!ids_.insert(question.id).second)
      fail(ErrorCode::bad_file, "the id '{}' is used twice", excerpt(question.id));
    question.wording = table_.text(row, {CsvColumn::wording});
    question.type = table_.text(row, {CsvColumn::type});
    question.affirmation = choice(row, CsvColumn::affirmation, kAffirmationNames);
    question.continuation = choice(row, CsvColumn::continuation, kContinuationNames);
    const std::optional<std::size_t> turn = table_.number(row, {CsvColumn::turn});
    dialogue_of(row, turn).push_back({std::move(question), turn, row.line});
  }

  /// Rows that agree in all of the passage's columns share it.
  std::size_t passage_of(const CsvRow& row) {
    const auto cell = [&](CsvColumn column) { return table_.text(row, {column}); };
    if (trim(cell(CsvColumn::passage)).empty())
      fail(ErrorCode::bad_file, "the passage is empty: each row needs its own copy");
    const auto [known, added] = passages_.try_emplace(
        {cell(CsvColumn::passage_id), cell(CsvColumn::passage), cell(CsvColumn::title),
         cell(CsvColumn::background), cell(CsvColumn::line_ends), cell(CsvColumn::utterances)},
        data_.passages.size());
    if (!added) return known->second;
    const std::string& passage = data_.passages.emplace_back(in_column(CsvColumn::line_ends, [&] {
      return restore_line_ends(cell(CsvColumn::passage), cell(CsvColumn::line_ends));
    }));
    code_points_.emplace_back(passage);
    data_.titles.emplace_back(cell(CsvColumn::title));
    data_.backgrounds.emplace_back(cell(CsvColumn::background));
    data_.utterances.push_back(in_column(CsvColumn::utterances, [&] {
      return parse_utterances(trim(cell(CsvColumn::utterances)), passage, code_points_.back());
    }));
    return known->second;
  }

  /// Nothing for an empty cell, and an empty range for a text that is said to lie nowhere.
  [[nodiscard]] std::optional<TextRange> place_of(const CsvRow& row, std::size_t passage,
                                                  CsvField text, CsvField start) const {
    if (table_.word(row, start) == kNoPlace) return TextRange{};
    const std::string_view quotation = table_.text(row, text);
    if (trim(quotation).empty()) return std::nullopt;
    return find_quotation(data_.passages[passage], code_points_[passage], quotation,
                          table_.number(row, start));
  }

  void read_answers(const CsvRow& row, LabelledQuestion& question) const {
    const std::vector<Utterance>& utterances = data_.utterances[question.passage];
    for (const std::size_t number : table_.references(row)) {
      const CsvField answer{CsvColumn::answer, number};
      const auto place = place_of(row, question.passage, answer, {CsvColumn::answer_start, number});
      if (!place) continue;
      const bool placed = *place != TextRange{};
      question.references.emplace_back(placed ? text_at(data_.passages[question.passage], *place)
                                              : table_.text(row, answer));
      if (placed) question.places.push_back(*place);
      if (utterances.empty()) continue;
      const std::size_t stated =
          table_.number(row, {CsvColumn::answer_utterance, number}).value_or(0);
      question.utterances.push_back(placed ? utterance_at(utterances, place->start)
                                           : std::min(stated, utterances.size() - 1));
    }
    question.given = place_of(row, question.passage, {CsvColumn::given}, {CsvColumn::given_start})
                         .value_or(first_place(question));
  }

  /// A row that names no dialogue carries on the one above if its turn is the next.
  std::vector<AskedTurn>& dialogue_of(const CsvRow& row, std::optional<std::size_t> turn) {
    const std::string_view name = trim_spaces(table_.text(row, {CsvColumn::dialogue}));
    if (!name.empty()) {
      current_ = named_dialogues_.try_emplace(name, dialogues_.size()).first->second;
    } else if (dialogues_.empty() || !turn || dialogues_[current_].back().number != *turn - 1) {
      current_ = dialogues_.size();
    }
    if (current_ == dialogues_.size()) dialogues_.emplace_back();
    return dialogues_[current_];
  }

  void add_dialogue(std::vector<AskedTurn>& turns) {
    std::stable_sort(turns.begin(), turns.end(), [](const AskedTurn& left, const AskedTurn& right) {
      return left.number < right.number;
    });
    const std::size_t first = turns.front().number == std::size_t{0} ? 0 : 1;
    const std::size_t passage = turns.front().question.passage;
    for (std::size_t i = 0; i < turns.size(); ++i) {
      auto& [question, number, line] = turns[i];
      if (turns.back().number && number != first + i) {
        fail(ErrorCode::bad_file,
             "line {}: this should be turn {} of its dialogue: check the dialogue and turn columns",
             line, first + i);
      }
      if (question.passage != passage) {
        fail(ErrorCode::bad_file,
             "line {}: the passage differs from that of its dialogue on line {}", line,
             turns.front().line);
      }
      question.turn = i;
      data_.questions.push_back(std::move(question));
    }
    // SQuAD's metrics and training have no history.
    if (turns.size() > 1 && data_.format == ReadingFormat::squad)
      data_.format = ReadingFormat::quac;
  }

  CsvTable table_;
  ReadingSet data_;
  std::optional<ReadingFormat> format_;
  std::vector<CodePoints> code_points_;
  std::map<std::array<std::string_view, 6>, std::size_t> passages_;
  std::unordered_set<std::string> ids_;
  std::vector<std::vector<AskedTurn>> dialogues_;
  std::unordered_map<std::string_view, std::size_t> named_dialogues_;
  std::size_t current_ = 0;
};

}  // namespace

ReadingSet read_csv_set(std::string_view text) {
  check_utf8(text);
  return CsvSetReader(text).read();
}

}  // namespace askwell::reading
