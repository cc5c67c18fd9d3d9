#include "formats/reading/csv_cells.hpp"

#include <algorithm>
#include <vector>

#include "formats/line_ends.hpp"
#include "formats/plain_text.hpp"

namespace askwell::reading {
namespace {

std::string_view line_end_named(std::string_view name) {
  const std::string lower_case = ascii_lower(name);
  if (lower_case == "lf") return "\n";
  if (lower_case == "cr") return "\r";
  if (lower_case == "crlf") return "\r\n";
  fail(ErrorCode::bad_file, "it must hold LF, CRLF or CR, not '{}'", excerpt(name));
}

}  // namespace

std::string describe_line_ends(std::string_view text) {
  std::string names;
  std::string_view first;
  bool mixed = false;
  for_each_line_and_end(text, [&](std::string_view /*line*/, std::string_view end) {
    if (end.empty()) return;
    if (first.empty()) first = end;
    mixed = mixed || end != first;
    names.append(names.empty() ? "" : " ").append(end == "\n" ? "LF" : end == "\r" ? "CR" : "CRLF");
  });
  return mixed ? names : names.substr(0, names.find(' '));
}

std::string restore_line_ends(std::string_view text, std::string_view description) {
  const std::vector<std::string_view> names = split_at(description, " ");
  if (names.empty()) return std::string(text);
  std::string restored;
  std::size_t count = 0;
  for_each_line_and_end(text, [&](std::string_view line, std::string_view end) {
    restored += line;
    if (!end.empty()) restored += line_end_named(names[std::min(count++, names.size() - 1)]);
  });
  return restored;
}

}  // namespace askwell::reading
