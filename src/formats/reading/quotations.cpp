#include "formats/reading/quotations.hpp"

#include <algorithm>

#include "formats/line_ends.hpp"
#include "formats/plain_text.hpp"

namespace askwell::reading {
namespace {

std::optional<TextRange> quotation_at(std::string_view passage, std::size_t start,
                                      std::string_view quotation) {
  std::size_t end = start;
  while (!quotation.empty()) {
    const std::size_t wanted = leading_line_end(quotation).size();
    const std::size_t found = leading_line_end(passage.substr(end)).size();
    if (wanted > 0 ? found == 0 : !passage.substr(end).starts_with(quotation.front()))
      return std::nullopt;
    end += std::max<std::size_t>(found, 1);
    quotation.remove_prefix(std::max<std::size_t>(wanted, 1));
  }
  return TextRange{start, end};
}

std::optional<TextRange> next_quotation(std::string_view passage, std::size_t from,
                                        std::string_view quotation) {
  const std::string_view first_line = quotation.substr(0, quotation.find_first_of("\r\n"));
  for (std::size_t at = from; (at = passage.find(first_line, at)) < passage.size(); ++at) {
    if (const auto place = quotation_at(passage, at, quotation)) return place;
  }
  return std::nullopt;
}

/// The byte of a code point, had each line end been `width` code points long.
std::size_t byte_with_line_ends(std::string_view passage, std::size_t code_point,
                                std::size_t width) {
  std::size_t byte = 0;
  for (std::size_t count = 0; count < code_point && byte < passage.size();) {
    const std::size_t line_end = leading_line_end(passage.substr(byte)).size();
    count += line_end > 0 ? width : 1;
    byte += line_end;
    if (line_end == 0) next_character(passage, byte);
  }
  return byte;
}

bool splits_word(std::string_view passage, std::size_t byte) {
  const auto in_word = [](char32_t character) {
    const auto category = properties(character).category;
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
  };
  std::size_t before = byte;
  return byte > 0 && byte < passage.size() && in_word(previous_character(passage, before)) &&
         in_word(next_character(passage, byte));
}

}  // namespace

TextRange find_quotation(std::string_view passage, const CodePoints& code_points,
                         std::string_view quotation, std::optional<std::size_t> start) {
  if (start) {
    const std::size_t byte = code_points.byte_of(*start);
    if (passage.substr(byte).starts_with(quotation)) return {byte, byte + quotation.size()};
    if (const auto place = quotation_at(passage, byte, quotation)) return *place;
    const auto as_lf = quotation_at(passage, byte_with_line_ends(passage, *start, 1), quotation);
    const auto as_crlf = quotation_at(passage, byte_with_line_ends(passage, *start, 2), quotation);
    if (as_lf && !as_crlf) return *as_lf;
    if (as_crlf && !as_lf) return *as_crlf;
  }
  const std::optional<TextRange> first = next_quotation(passage, 0, quotation);
  if (!first) {
    fail(ErrorCode::bad_file,
         "the passage lacks '{}': quote it exactly, leave the cell empty for no answer, or "
         "give its start as none",
         excerpt(quotation));
  }
  if (start && next_quotation(passage, first->start + 1, quotation)) {
    fail(ErrorCode::bad_file,
         "'{}' is not at character {}, and the passage has it more than once: correct its start",
         excerpt(quotation), *start);
  }
  for (auto place = first; place; place = next_quotation(passage, place->start + 1, quotation)) {
    if (!splits_word(passage, place->start) && !splits_word(passage, place->end)) return *place;
  }
  return *first;
}

}  // namespace askwell::reading
