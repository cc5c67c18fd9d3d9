#include "formats/faq/format.hpp"

#include "askwell/text/lines.hpp"
#include "formats/file_names.hpp"
#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

bool starts_like_html(std::string_view text) {
  const std::string start = ascii_lower(text.substr(0, text.find_first_of(" \n>")));
  return is_one_of(start, {"<!doctype", "<?xml", "<html", "<head", "<body", "<main", "<div", "<h1",
                           "<h2", "<h3", "<dl", "<details", "<section", "<article"});
}

}  // namespace

Format format_of_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (is_one_of(extension, {".csv", ".tsv", ".tab", ".psv"})) return Format::table;
  if (is_one_of(extension, {".json", ".jsonl", ".ndjson"})) return Format::json;
  if (is_one_of(extension, {".yml", ".yaml"})) return Format::yaml;
  if (is_one_of(extension, {".md", ".markdown"})) return Format::markdown;
  if (is_one_of(extension, {".html", ".htm", ".xhtml"})) return Format::html;
  if (extension == ".zip") return Format::zip;
  return extension == ".txt" ? Format::text : Format::unknown;
}

Format format_of_text(std::string_view text, Format named) {
  if (named == Format::markdown || named == Format::yaml) return named;
  text = trim(text);
  if (starts_like_json(text)) return Format::json;
  if (starts_like_html(text)) return Format::html;
  if (named == Format::table || named == Format::json || named == Format::html) return named;
  Format found = Format::text;
  for_each_line(text, [&](std::string_view line, std::size_t /*number*/) {
    if (is_one_of(trim(line), {"nlu:", "responses:"}) || line.starts_with("- question:"))
      found = Format::yaml;
    if (found == Format::text && line.starts_with('#') && has_question_mark(line))
      found = Format::markdown;
  });
  return found;
}

}  // namespace askwell::faq_import
