#include "formats/sources/inputs.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <map>
#include <set>
#include <utility>

#include "formats/file_names.hpp"
#include "formats/plain_text.hpp"
#include "support/descriptor.hpp"

namespace askwell::sources {
namespace {

namespace fs = std::filesystem;

Kind kind_of(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (is_one_of(extension, {"", ".txt", ".text", ".log", ".rst"})) return Kind::text;
  if (is_one_of(extension, {".md", ".markdown", ".mdx"})) return Kind::markdown;
  if (is_one_of(extension, {".html", ".htm", ".xhtml"})) return Kind::html;
  if (is_one_of(extension, {".jsonl", ".ndjson"})) return Kind::json_lines;
  if (extension == ".json") return Kind::json;
  return extension == ".xml" ? Kind::xml : Kind::unknown;
}

class InputList {
 public:
  void add(const fs::path& path, bool named) {
    Input input{path, kind_of(path), named};
    if (!named && input.kind == Kind::unknown)
      input.unusable = fmt::format("unknown type of file ({})", repair_utf8(extension_of(path)));
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
      if (named || (errno != ENOENT && errno != ELOOP)) fail_on_file("open", path);
      input.unusable = "it is a link that leads nowhere";
      if (broken_links_.insert(source_name(path)).second) inputs_.push_back(std::move(input));
      return;
    }
    if (!named && !S_ISREG(status.st_mode)) {
      input.unusable = S_ISDIR(status.st_mode) ? "it is a link to a folder, which is not followed"
                                               : "it is not a regular file";
    }
    if (input.unusable.empty()) input.size = static_cast<std::size_t>(status.st_size);
    const auto [place, added] = places_.try_emplace({status.st_dev, status.st_ino}, inputs_.size());
    if (added) {
      inputs_.push_back(std::move(input));
    } else if (claim(input) > claim(inputs_[place->second])) {
      inputs_[place->second] = std::move(input);
    }
  }

  std::vector<Input> finish() && { return std::move(inputs_); }

 private:
  /// Of two ways to one file, that which lets it be read wins.
  static int claim(const Input& input) { return input.named ? 2 : input.unusable.empty() ? 1 : 0; }

  std::vector<Input> inputs_;
  std::map<std::pair<dev_t, ino_t>, std::size_t> places_;
  std::set<std::string> broken_links_;
};

}  // namespace

std::vector<Input> find_inputs(std::span<const fs::path> paths) {
  InputList list;
  for (const fs::path& path : paths) {
    std::error_code unknown_type;
    if (fs::is_directory(path, unknown_type)) {
      for (const fs::path& file : list_files(path)) list.add(file, false);
    } else {
      list.add(path, true);
    }
  }
  return std::move(list).finish();
}

}  // namespace askwell::sources
