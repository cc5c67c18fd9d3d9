#include "formats/faq/columns.hpp"
#include "formats/faq/readers.hpp"
#include "formats/faq/table.hpp"
#include "formats/plain_text.hpp"
#include "formats/table_layout.hpp"

namespace askwell::faq_import {

void read_delimited(std::string_view text, Evidence evidence, const FaqReadOptions& options,
                    Builder& builder) {
  const TableLayout layout = find_layout(
      text, {[&](std::span<const CsvRow> rows) { return find_header(rows, options); },
             [&](const CsvRow& row) { return is_usable(name_columns(row.cells, options)); }});
  if (evidence == Evidence::needed && !layout.known_names)
    fail(ErrorCode::unsupported, "it has no header that names questions and answers");

  // QnA Maker quotes nothing, but a spreadsheet that saves its file again does.
  const bool tabs = layout.separator == '\t';
  const bool qna_maker = layout.header && is_qna_maker(layout.header->cells);
  CsvRows parsed = parse_csv(layout.text, layout.separator,
                             tabs && qna_maker ? Quoting::strict : Quoting::lenient);
  if (parsed.bad_quote_line != 0 && tabs && layout.text.contains("\t")) {
    if (!qna_maker)
      builder.warn(parsed.bad_quote_line, "a quote does not end its cell, so all quotes are text");
    parsed = parse_csv(layout.text, layout.separator, Quoting::none);
  }
  check_quotes(parsed);
  read_table(std::move(parsed.rows), options, builder);
}

}  // namespace askwell::faq_import
