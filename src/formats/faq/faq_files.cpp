#include "askwell/formats/faq_files.hpp"

#include <optional>

#include "formats/faq/dialogflow.hpp"
#include "formats/faq/format.hpp"
#include "formats/faq/readers.hpp"
#include "formats/plain_text.hpp"
#include "formats/zip_archive.hpp"

namespace askwell::faq_import {
namespace {

namespace fs = std::filesystem;

class Importer {
 public:
  explicit Importer(const FaqReadOptions& options) : options_(options) {}

  FaqImport read(std::span<const fs::path> paths) && {
    if (paths.empty()) fail(ErrorCode::invalid_argument, "no FAQ file was given");
    for (const std::string& column :
         {options_.question_column, options_.answer_column, options_.label_column}) {
      with_place([] { return "a column's name"; }, [&] { check_utf8(column); });
    }
    const FileSet disk(options_.input);
    std::string names;
    for (const fs::path& path : paths) {
      std::error_code unknown_type;
      if (fs::is_directory(path, unknown_type)) {
        read_folder(disk, path, Place::in_folder);
      } else {
        read_file(disk, path, Place::given);
      }
      names += (names.empty() ? "" : ", ") + path.string();
    }
    FaqImport result = std::move(builder_).finish();
    if (result.data.entries.empty() && result.data.out_of_scope.empty()) {
      fail(ErrorCode::bad_file, "{}: no question with an answer or a label was found{}", names,
           result.warnings.empty() ? "" : "; " + result.warnings.back());
    }
    return result;
  }

 private:
  enum class Place { given, in_folder, in_archive };

  void read_folder(const FileSet& files, const fs::path& folder, Place place) {
    for (const fs::path& path : files.list(folder)) {
      if (is_dialogflow_setting(files, path)) continue;
      const Format format = format_of_name(path);
      if (format == Format::unknown || !files.has(path)) {
        builder_.start_file(path.string());
        builder_.warn(0, "skipped: not a kind of file that holds a FAQ");
      } else {
        read_file(files, path, place);
      }
    }
  }

  void read_file(const FileSet& files, const fs::path& path, Place place) {
    std::string bytes = files.bytes(path);
    builder_.start_file(path.string());
    std::optional<FileSet> archive;
    try {
      if (is_zip(bytes) && place != Place::in_archive) archive.emplace(options_.input, path, bytes);
      refuse_other_containers(bytes, archive, path);
      if (!archive) read_text(files, path, decode(files, std::move(bytes)), place != Place::given);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unsupported || place == Place::given)
        fail(error.code(), "{}: {}", path.string(), error.what());
      builder_.warn(0, fmt::format("skipped: {}", error.what()));
      return;
    }
    if (archive) read_folder(*archive, path, Place::in_archive);
  }

  std::string decode(const FileSet& files, std::string bytes) {
    const bool marked = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    if (options_.input.encoding.empty() && !marked && valid_utf8_prefix(bytes) < bytes.size())
      builder_.warn(0, "not UTF-8, so its encoding was guessed: name it if accents look wrong");
    return files.decode(std::move(bytes));
  }

  static void refuse_other_containers(std::string_view bytes, const std::optional<FileSet>& archive,
                                      const fs::path& path) {
    if (bytes.starts_with("\xD0\xCF\x11\xE0") ||
        (archive &&
         (archive->has(path / "[Content_Types].xml") || archive->has(path / "mimetype"))))
      fail(ErrorCode::unsupported,
           "it is a workbook or an office document: save it as CSV or HTML");
    if (!archive && (is_zip(bytes) || bytes.starts_with("\x1F\x8B")))
      fail(ErrorCode::unsupported, "it is an archive inside an archive: unpack it first");
  }

  void read_text(const FileSet& files, const fs::path& path, std::string_view text, bool found) {
    if (trim_spaces(text).empty()) fail(ErrorCode::unsupported, "it is empty");
    const Limits& limits = options_.input.limits;
    const Evidence evidence = found ? Evidence::needed : Evidence::not_needed;
    const std::size_t rows_before = builder_.rows();
    switch (const Format format = format_of_text(text, format_of_name(path))) {
      case Format::json:
        read_values(files, path, parse_json_values(text, limits));
        break;
      case Format::yaml:
        read_values(files, path, parse_yaml_documents(text, limits));
        break;
      case Format::markdown:
        read_page(markdown_sections(text, limits), evidence, builder_);
        break;
      case Format::html:
        read_page(html_sections(text, limits), evidence, builder_);
        break;
      default:
        read_delimited(text, format == Format::table ? Evidence::not_needed : evidence, options_,
                       builder_);
    }
    if (builder_.rows() == rows_before) builder_.warn(0, "it holds no questions or answers");
  }

  void read_values(const FileSet& files, const fs::path& path, const Tree& values) {
    if (values.children.size() == 1 &&
        read_dialogflow(files, path, values.children.front(), options_.input.limits, builder_)) {
      return;
    }
    is_rasa(values) ? read_rasa(values, builder_) : read_objects(values, options_, builder_);
  }

  const FaqReadOptions& options_;
  Builder builder_;
};

}  // namespace
}  // namespace askwell::faq_import

namespace askwell {

FaqImport read_faq(std::span<const std::filesystem::path> paths, const FaqReadOptions& options) {
  try {
    return faq_import::Importer(options).read(paths);
  } catch (const Error& error) {
    throw Error(error.code(), repair_utf8(error.what()));  // A file's name may be any bytes.
  }
}

}  // namespace askwell
