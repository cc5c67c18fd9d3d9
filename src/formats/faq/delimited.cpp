#include <algorithm>
#include <tuple>

#include "formats/faq/columns.hpp"
#include "formats/faq/readers.hpp"
#include "formats/faq/table.hpp"
#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

constexpr std::size_t kSampleBytes = std::size_t{64} << 10;

/// How well a separator fits the start of a file.
struct Fit {
  char separator;
  bool header = false;
  bool qna_maker = false;
  bool known_names = false;
  std::size_t even_rows = 0;

  [[nodiscard]] auto rank() const { return std::tuple(known_names, even_rows, header); }
};

Fit try_separator(std::string_view text, char separator, const FaqReadOptions& options) {
  const std::string_view sample = text.substr(0, text.find('\n', kSampleBytes));
  CsvRows parsed = parse_csv(sample, separator, Quoting::lenient);
  if (separator == '\t' && parsed.bad_quote_line != 0) {
    CsvRows unquoted = parse_csv(sample, separator, Quoting::none);
    if (!find_header(parsed.rows, options)) parsed = std::move(unquoted);
  }
  Fit fit{separator};
  fit.even_rows = usual_width(parsed.rows).rows;
  if (const auto header = find_header(parsed.rows, options)) {
    fit.header = true;
    fit.known_names = is_usable(name_columns(parsed.rows[*header].cells, options));
    fit.qna_maker = is_qna_maker(parsed.rows[*header].cells);
  }
  return fit;
}

Fit choose_separator(std::string_view text, std::string_view candidates,
                     const FaqReadOptions& options) {
  std::vector<Fit> fits;
  for (const char separator : candidates) fits.push_back(try_separator(text, separator, options));
  std::stable_sort(fits.begin(), fits.end(),
                   [](const Fit& left, const Fit& right) { return left.rank() > right.rank(); });
  // Prose holds commas and semicolons, but no tabs.
  if (fits.size() > 1 && fits[0].rank() == fits[1].rank() && fits[0].even_rows > 0 &&
      fits[0].separator != '\t') {
    fail(ErrorCode::bad_file,
         "both '{}' and '{}' could be the separator: add a header, or a first line such as sep={}",
         fits[0].separator, fits[1].separator, fits[0].separator);
  }
  return fits.front();
}

}  // namespace

void read_delimited(std::string_view text, Evidence evidence, const FaqReadOptions& options,
                    Builder& builder) {
  std::string_view candidates = "\t,;|";
  constexpr std::string_view kExcelHint = "sep=";
  const std::size_t hint = text.starts_with('"') ? 1 : 0;
  const std::size_t first_end = text.find('\n');
  if (ascii_lower(text.substr(hint, kExcelHint.size())) == kExcelHint &&
      first_end != std::string_view::npos && first_end > hint + kExcelHint.size()) {
    candidates = text.substr(hint + kExcelHint.size(), 1);
    if (valid_utf8_prefix(candidates) == 0)
      fail(ErrorCode::bad_file, "line 1: the separator must be an ASCII character");
    text.remove_prefix(first_end);
  }
  const Fit fit = choose_separator(text, candidates, options);
  if (evidence == Evidence::needed && !fit.known_names)
    fail(ErrorCode::unsupported, "it has no header that names questions and answers");

  // QnA Maker quotes nothing, but a spreadsheet that saves its file again does.
  const bool tabs = fit.separator == '\t';
  CsvRows parsed =
      parse_csv(text, fit.separator, tabs && fit.qna_maker ? Quoting::strict : Quoting::lenient);
  if (parsed.bad_quote_line != 0 && tabs && contains(text, "\t")) {
    if (!fit.qna_maker)
      builder.warn(parsed.bad_quote_line, "a quote does not end its cell, so all quotes are text");
    parsed = parse_csv(text, fit.separator, Quoting::none);
  }
  if (parsed.bad_quote_line != 0) {
    fail(ErrorCode::bad_file,
         "line {}: a quoted cell is not closed, or has a quote inside that is not doubled",
         parsed.bad_quote_line);
  }
  read_table(std::move(parsed.rows), options, builder);
}

}  // namespace askwell::faq_import
