#include "formats/csv_rows.hpp"

#include <csv.h>

#include <memory>
#include <new>

#include "formats/line_ends.hpp"
#include "formats/plain_text.hpp"

namespace askwell {
namespace {

constexpr unsigned char kStrict = CSV_STRICT | CSV_STRICT_FINI;

struct Collector {
  std::vector<CsvRow> rows;
  CsvRow row;
  bool between_rows = true;
  bool verbatim = false;
};

void end_cell(void* bytes, std::size_t size, void* state) {
  auto& collector = *static_cast<Collector*>(state);
  const std::string_view cell(static_cast<const char*>(bytes), size);
  collector.row.cells.emplace_back(collector.verbatim ? cell : trim_spaces(cell));
}

void end_row(int /*terminator*/, void* state) {
  auto& collector = *static_cast<Collector*>(state);
  std::vector<std::string>& cells = collector.row.cells;
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (!cells.empty()) collector.rows.push_back(std::move(collector.row));
  collector.row = {};
  collector.between_rows = true;
}

/// Returns false at a misplaced quote.
bool feed(csv_parser& parser, std::string_view bytes, Quoting quoting, Collector& collector) {
  while (true) {
    bytes.remove_prefix(
        csv_parse(&parser, bytes.data(), bytes.size(), end_cell, end_row, &collector));
    if (bytes.empty()) return true;
    if (csv_error(&parser) != CSV_EPARSE) throw std::bad_alloc();
    if (quoting == Quoting::strict || parser.quoted != 0) return false;
    // Only for this byte: left lenient, libcsv lets an unclosed quote swallow the rows below.
    csv_set_opts(&parser, 0);
    bytes.remove_prefix(csv_parse(&parser, bytes.data(), 1, end_cell, end_row, &collector));
    csv_set_opts(&parser, kStrict);
  }
}

}  // namespace

CsvRows parse_csv(std::string_view text, char separator, Quoting quoting, CellText cell_text) {
  Collector collector;
  collector.verbatim = cell_text == CellText::verbatim;
  csv_parser parser{};
  csv_init(&parser, kStrict);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_quote(&parser, quoting == Quoting::none ? '\0' : '"');
  // By default a tab is padding even when it is the separator.
  csv_set_space_func(&parser, [](unsigned char byte) { return static_cast<int>(byte == ' '); });
  if (collector.verbatim) csv_set_space_func(&parser, [](unsigned char /*byte*/) { return 0; });
  csv_set_blk_size(&parser, text.size() / 8 + 1);  // The buffer grows by this step, not doubling.

  bool valid = true;
  std::size_t number = 0;
  for_each_line_and_end(text, [&](std::string_view line, std::string_view end) {
    ++number;
    if (!valid || (collector.between_rows && line.find_first_not_of(' ') == line.npos)) return;
    if (collector.between_rows) collector.row.line = number;
    collector.between_rows = false;
    collector.row.spaced = !line.contains('"') && line.contains(std::string{separator, ' '});
    if (!collector.verbatim || end.empty()) end = "\n";
    valid = feed(parser, line, quoting, collector) && feed(parser, end, quoting, collector);
  });
  return {std::move(collector.rows), collector.between_rows ? 0 : collector.row.line};
}

void append_quoted_cell(std::string& file, std::string_view text) {
  const std::size_t start = file.size();
  const std::size_t room = 2 * text.size() + 2;
  file.resize(start + room);
  const char* bytes = text.empty() ? "" : text.data();  // libcsv writes nothing for null.
  file.resize(start + csv_write(&file[start], room, bytes, text.size()));
}

}  // namespace askwell
