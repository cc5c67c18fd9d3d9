#include "studio/store/imports.hpp"

#include "askwell/formats/reading_files.hpp"
#include "askwell/formats/sources.hpp"
#include "askwell/support/hash.hpp"
#include "formats/file_names.hpp"
#include "formats/plain_text.hpp"
#include "formats/sources/readers.hpp"

namespace askwell::studio {
namespace {

/// A forum's answer is about its title only as a whole, so a short document is not cut.
constexpr std::size_t kLongestWholeDocument = 3000;

class Importer {
 public:
  Importer(Connection& sql, Split split, const ReadOptions& options, const Notice& notice)
      : sql_(sql), split_(split), options_(options), notice_(notice) {}

  void import(const std::filesystem::path& path) {
    added_ = 0;
    const std::string ending = extension_of(path);
    const bool labelled = split_ != Split::train || ending == ".csv" || ending == ".tsv";
    if (labelled || (ending == ".json" && std::filesystem::is_regular_file(path))) {
      const std::string text = read_text(path, options_);
      if (labelled || is_data_set(text)) return add_data_set(path, text);
    }
    const auto add = [&](Document&& document) { add_document(document); };
    for (const SkippedFile& file : read_sources({&path, 1}, add, {.input = options_}))
      notice_(fmt::format("skipped {}: {}", file.path, file.reason));
    notice_(fmt::format("{}: {} new passages", path.string(), added_));
  }

 private:
  static bool is_data_set(std::string_view json) {
    return !sources::holds_records(json) && contains(json, "\"paragraphs\"") &&
           contains(json, "\"qas\"");
  }

  void add_data_set(const std::filesystem::path& path, const std::string& text) {
    const auto parse = split_ == Split::train ? parse_passage_set : parse_reading_set;
    const ReadingSet data =
        with_place([&] { return path.string(); }, [&] { return parse(text, options_.limits); });
    const auto own = [](const auto& values, std::size_t i) {
      return values.empty() ? typename std::decay_t<decltype(values)>::value_type() : values[i];
    };
    for (std::size_t i = 0; i < data.passages.size(); ++i) {
      add({{fmt::format("{}#{}", source_name(path.filename()), i + 1), data.passages[i],
            own(data.utterances, i)},
           own(data.titles, i),
           own(data.backgrounds, i)});
    }
    sql_.run("INSERT INTO data_sets VALUES (?, ?, ?, ?)",
             {kSplitNames[split_], std::filesystem::absolute(path).lexically_normal().string(),
              hash_bytes(text), text});
    notice_(fmt::format("{}: {} new passages, and {} questions for {}", path.string(), added_,
                        data.questions.size(),
                        split_ == Split::train ? "replay" : kSplitNames[split_]));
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

  void add(StoredPassage passage) {
    check_size(passage.source, passage.text.size(), options_.limits.max_passage_bytes,
               "max_passage_bytes");
    passage.split = split_;
    added_ += add_passage(sql_, passage) ? 1 : 0;
  }

  Connection& sql_;
  Split split_;
  const ReadOptions& options_;
  const Notice& notice_;
  std::size_t added_ = 0;
};

}  // namespace

void import_files(Connection& sql, std::span<const std::string> paths, Split split,
                  const ReadOptions& options, const Notice& notice) {
  if (split != Split::train && !paths.empty())
    sql.run("DELETE FROM data_sets WHERE split = ?", {kSplitNames[split]});
  Importer importer(sql, split, options, notice);
  for (const std::string& path : paths) importer.import(path);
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
