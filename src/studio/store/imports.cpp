#include "studio/store/imports.hpp"

#include <set>

#include "askwell/formats/reading_files.hpp"
#include "askwell/formats/sources.hpp"
#include "askwell/support/hash.hpp"
#include "formats/file_names.hpp"
#include "formats/plain_text.hpp"
#include "formats/sources/readers.hpp"
#include "learn/withheld.hpp"

namespace askwell::studio {
namespace {

/// A forum's answer is about its title only as a whole, so a short document is not cut.
constexpr std::size_t kLongestWholeDocument = 3000;

void store_data_set(Connection& sql, Split split, const std::filesystem::path& path,
                    const std::string& text) {
  sql.run(
      "INSERT INTO data_sets VALUES (?, ?, ?, ?)",
      {kSplitNames[split], source_name(std::filesystem::absolute(path)), hash_bytes(text), text});
}

class Importer {
 public:
  Importer(Connection& sql, const ReadOptions& options, const Notice& notice)
      : sql_(sql), options_(options), notice_(notice) {}

  void import(const std::filesystem::path& path) && {
    const bool folder = std::filesystem::is_directory(path);
    std::set<std::string> data_sets;
    for (const std::filesystem::path& file : folder ? list_files(path) : std::vector{path}) {
      if (add_if_data_set(file, !folder)) data_sets.insert(source_name(file));
    }
    if (folder || data_sets.empty()) {
      const auto add = [&](Document&& document) {
        if (!data_sets.contains(document.source) &&
            !data_sets.contains(document.source.substr(0, record_mark(document.source))))
          add_document(document);
      };
      for (const SkippedFile& file : read_sources({&path, 1}, add, {.input = options_})) {
        if (!data_sets.contains(file.path))
          notice_(fmt::format("skipped {}: {}", file.path, file.reason));
      }
    }
    notice_(fmt::format("{}: {} new passages, and {} questions to replay", path.string(), added_,
                        questions_));
  }

 private:
  /// A bad one is an error if it was `named`. In a folder, it is left to the reader of documents.
  bool add_if_data_set(const std::filesystem::path& path, bool named) {
    const std::string ending = extension_of(path);
    if (!is_one_of(ending, {".json", ".csv", ".tsv", ".txt"}) ||
        !std::filesystem::is_regular_file(path))
      return false;
    std::string text;
    ReadingSet data;
    try {
      text = read_text(path, options_);
      if (ending == ".json" && (sources::holds_records(text) || !text.contains("\"qas\"")))
        return false;
      data = with_place([&] { return path.string(); },
                        [&] { return parse_passage_set(text, options_.limits); });
    } catch (const Error& error) {
      // A spreadsheet saves its tables as .txt too, but most such files are prose.
      if (ending == ".txt") return false;
      if (named) throw;
      notice_(fmt::format("not taken as a data set: {}", error.what()));
      return false;
    }
    if (data.passages.empty()) return false;
    add_passages(data, source_name(path.filename()));
    store_data_set(sql_, Split::train, path, text);
    questions_ += data.questions.size();
    return true;
  }

  void add_passages(const ReadingSet& data, std::string_view file) {
    const auto own = [](const auto& values, std::size_t i) {
      return values.empty() ? typename std::decay_t<decltype(values)>::value_type() : values[i];
    };
    for (std::size_t i = 0; i < data.passages.size(); ++i) {
      add({{fmt::format("{}#{}", file, i + 1), data.passages[i], own(data.utterances, i)},
           own(data.titles, i),
           own(data.backgrounds, i)});
    }
  }

  void add_document(const Document& document) {
    const auto add_section = [&](const Section& section) {
      add({{document.source, section.text},
           section.heading.empty() ? document.title : section.heading,
           document.background,
           document.metadata});
    };
    const std::vector<Section>& sections = document.sections;
    if (sections.size() == 1 && sections.front().text.size() <= kLongestWholeDocument)
      return add_section(sections.front());
    for (const SourcePassage& passage : split_into_passages(document)) add_section(passage.section);
  }

  void add(const StoredPassage& passage) {
    check_size(passage.source, passage.text.size(), options_.limits.max_passage_bytes,
               "max_passage_bytes");
    added_ += add_passage(sql_, passage) ? 1 : 0;
  }

  Connection& sql_;
  const ReadOptions& options_;
  const Notice& notice_;
  std::size_t added_ = 0;
  std::size_t questions_ = 0;
};

void replace_sets(Connection& sql, Split split, std::span<const std::string> paths,
                  const ReadOptions& input) {
  if (!paths.empty()) sql.run("DELETE FROM data_sets WHERE split = ?", {kSplitNames[split]});
  for (const std::string& path : paths) {
    const std::string text = read_text(path, input);
    with_place([&] { return path; }, [&] { return parse_reading_set(text, input.limits); });
    store_data_set(sql, split, path, text);
  }
}

/// Returns how many passages are withheld.
std::size_t assign_splits(Connection& sql, const Limits& limits) {
  const std::vector<ReadingSet> dev_sets = imported_sets(sql, Split::dev, limits);
  const learn::Withheld dev(dev_sets);
  const learn::Withheld test(imported_sets(sql, Split::test, limits));
  for (const ReadingSet& set : dev_sets) {
    if (std::ranges::all_of(set.passages,
                            [&](const std::string& text) { return test.covers(text); }))
      fail(ErrorCode::invalid_argument, "{}: test has all of its passages, so it cannot be dev",
           set.name);
  }
  std::vector<std::pair<std::size_t, Split>> withheld;
  for (Rows row = sql.rows("SELECT id, text FROM passages"); row.next();) {
    const auto id = row.take<std::size_t>();
    if (const auto text = row.take<std::string>(); test.covers(text)) {
      withheld.emplace_back(id, Split::test);
    } else if (dev.covers(text)) {
      withheld.emplace_back(id, Split::dev);
    }
  }
  sql.run("UPDATE passages SET split = 'train' WHERE split <> 'train'");
  for (const auto& [id, split] : withheld)
    sql.run("UPDATE passages SET split = ? WHERE id = ?", {kSplitNames[split], id});
  return withheld.size();
}

}  // namespace

void import_files(Connection& sql, const StudioOptions& options, const ReadOptions& input,
                  const Notice& notice) {
  if (options.imports.empty() && options.dev.empty() && options.test.empty()) return;
  for (const std::string& path : options.imports) Importer(sql, input, notice).import(path);
  replace_sets(sql, Split::dev, options.dev, input);
  replace_sets(sql, Split::test, options.test, input);
  if (const std::size_t count = assign_splits(sql, input.limits); count != 0)
    notice(fmt::format("{} passages are in dev or test, so nobody is asked about them", count));
}

std::vector<ReadingSet> imported_sets(Connection& sql, Split split, const Limits& limits) {
  std::vector<ReadingSet> sets;
  Rows row = sql.rows("SELECT name, content FROM data_sets WHERE split = ? ORDER BY name",
                      {kSplitNames[split]});
  while (row.next()) {
    const auto name = row.take<std::string>();
    sets.push_back(with_place([&] { return fmt::format("the stored copy of {}", name); },
                              [&] { return parse_passage_set(row.take<std::string>(), limits); }));
    sets.back().name = name;
  }
  return sets;
}

}  // namespace askwell::studio
