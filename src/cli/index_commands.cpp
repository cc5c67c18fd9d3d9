#include <functional>

#include "askwell/formats/sources.hpp"
#include "askwell/search/index_builder.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

void show(const Hit& hit) {
  constexpr std::size_t kShown = 200;
  const std::string_view text = hit.passage.text();
  const std::string_view start = text.substr(0, valid_utf8_prefix(text.substr(0, kShown)));
  print_line(fmt::format("{:.2f}  {}", hit.score, describe(cite(hit.passage, {0, text.size()}))));
  print_line(
      dimmed(fmt::format("      {}{}", printable(start), start.size() < text.size() ? "..." : "")));
}

}  // namespace

Index open_index(const Arguments& arguments, const std::string& encoder) {
  return Index::open(arguments.index.file, encoder_source(arguments, encoder));
}

void index(const Arguments& arguments) {
  const IndexArguments& given = arguments.index;
  check_output(given.file, given.paths);
  IndexBuilder builder(
      given.file, {encoder_source(arguments, arguments.model), given.add || !given.remove.empty(),
                   arguments.session, arguments.input.limits});
  for (const std::string& source : given.remove) {
    if (!builder.remove(source))
      fail(ErrorCode::not_found, "{} has no source {}", given.file, source);
  }
  std::vector<SkippedFile> skipped;
  {
    ProgressBar bar(ProgressBar::Unattended::log);
    skipped = add_sources(
        builder, std::vector<std::filesystem::path>(given.paths.begin(), given.paths.end()),

        {arguments.input, !given.no_titles, given.site, std::ref(bar)});
  }
  // The index and its temporary file may lie in a folder that is being read.
  const std::string own_name = std::filesystem::path(given.file).filename().string();
  std::erase_if(skipped, [&](const SkippedFile& file) {
    const std::filesystem::path name = std::filesystem::path(file.path).filename();
    return name == own_name || (name.extension() == ".tmp" && name.stem().stem() == own_name);
  });
  for (const SkippedFile& file : skipped)
    note(fmt::format("skipped {}: {}", file.path, file.reason));
  const IndexSummary summary = builder.finish();
  Record record = {{"documents", summary.documents},
                   {"passages", summary.passages},
                   {"embedded", summary.embedded},
                   {"removed", summary.removed},
                   {"file", given.file}};
  if (arguments.json) {
    record["skipped"] = Record::array();
    for (const SkippedFile& file : skipped)
      record["skipped"].push_back({{"path", file.path}, {"reason", file.reason}});
  }
  print_record(record, arguments.json);
}

void search(const Arguments& arguments) {
  Searcher searcher(open_index(arguments, arguments.model),
                    {arguments.session, arguments.input.limits});
  InputRules rules = question_rules(arguments);
  rules.one_at_a_time = true;
  for_each_batch(arguments, rules, [&](std::span<const std::string_view> questions) {
    const std::vector<Hit> hits =
        searcher.search(questions.front(), arguments.index.top, arguments.index.filter);
    if (arguments.json) return print_json({{"hits", to_records(hits)}});
    if (hits.empty()) print_line("Nothing found.");
    for (const Hit& hit : hits) show(hit);
  });
}

}  // namespace askwell::cli
