#include "askwell/model/model_files.hpp"

#include "askwell/model/hub.hpp"
#include "model/default_reader.hpp"
#include "model/hub_files.hpp"
#include "model/loading.hpp"
#include "support/system.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

bool has_directory_entry(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type() != fs::file_type::not_found;
}

struct Location {
  fs::path folder;
  std::string lasting_name;
};

Location locate(std::string_view model) {
  if (model.empty()) fail(ErrorCode::invalid_argument, "the model's name is empty");
  std::error_code ignored;
  if (const fs::path folder = path_from_utf8(model); fs::is_directory(folder, ignored)) {
    fs::path absolute = fs::absolute(folder, ignored);
    // After a link, ".." is not the folder that the name shows.
    const bool climbs = std::ranges::count(absolute, fs::path("..")) != 0;
    absolute = climbs ? fs::weakly_canonical(absolute, ignored) : absolute.lexically_normal();
    return {folder, (absolute.has_filename() ? absolute : absolute.parent_path()).string()};
  }
  const std::optional<HubModel> hub = HubModel::parse(model);
  if (!hub)
    fail(ErrorCode::not_found, "{}: not a folder, nor the name of a Hugging Face model", model);
  fetch_if_missing(*hub);
  const std::optional<fs::path> snapshot = hub->snapshot();
  if (!snapshot) {
    fail(ErrorCode::not_found,
         "{0}: not a folder, and not in {1}: download it with `askwell pull {0}`", model,
         hub_cache_directory().string());
  }
  return {*snapshot, fmt::format("{}@{}", hub->name, snapshot->filename().string())};
}

}  // namespace

ModelFiles::ModelFiles(std::string_view model) : ModelFiles(model, WithoutBase{}) {
  const std::optional<std::string> base = wanted_base();
  if (!base) return;
  Location found = with_place([&] { return fmt::format("the base model of {}", name_); },
                              [&] { return locate(*base); });
  adapter_folder_ = std::exchange(folder_, std::move(found.folder));
  base_name_ = std::move(found.lasting_name);
}

ModelFiles::ModelFiles(std::string_view model, WithoutBase) : name_(model), lasting_name_(model) {
  if (model == kDefaultReader) {
    const DefaultReaderFiles reader = default_reader_files();
    add(kAdapterConfigFile, reader.adapter_config);
    add(kAdapterWeightsFile, reader.adapter_weights);
    add(kReaderSettingsFile, reader.settings);
    add(kReaderTensorsFile, reader.tensors);
    borrows_ = false;
    return;
  }
  Location found = locate(model);
  folder_ = std::move(found.folder);
  base_name_ = lasting_name_ = std::move(found.lasting_name);
}

std::optional<std::string> ModelFiles::base_of(std::string_view model) {
  return ModelFiles(model, WithoutBase{}).wanted_base();
}

std::optional<std::string> ModelFiles::wanted_base() const {
  std::optional<std::string> base;
  if (path(kWeightsFile)) return base;
  read_json_file(*this, kAdapterConfigFile, [&](const Json& json) {
    base = member<std::string>(json, "base_model_name_or_path");
    const auto revision = optional_member<std::string>(json, "revision");
    std::error_code ignored;
    const fs::path base_folder = path_from_utf8(*base);
    if (!folder_.empty() && fs::is_directory(folder_ / base_folder, ignored)) {
      base = (folder_ / base_folder).string();
    } else if (revision && !fs::is_directory(base_folder, ignored)) {
      base = fmt::format("{}@{}", *base, *revision);
    }
  });
  return base;
}

std::optional<fs::path> ModelFiles::path(std::string_view name) const {
  if (buffers_.contains(name)) return std::nullopt;
  for (const fs::path* folder : {&adapter_folder_, &folder_}) {
    if (!folder->empty() && has_directory_entry(*folder / name)) return *folder / name;
  }
  return std::nullopt;
}

std::string ModelFiles::place(std::string_view name) const {
  if (buffers_.contains(name)) return std::string(name);
  const bool own = name == kAdapterWeightsFile || name == kReaderTensorsFile;
  return path(name)
      .value_or((own && !adapter_folder_.empty() ? adapter_folder_ : folder_) / name)
      .string();
}

std::optional<SharedBytes> ModelFiles::find(std::string_view name) const {
  if (const auto buffer = buffers_.find(name); buffer != buffers_.end()) {
    return SharedBytes{buffer->second, nullptr};
  }
  const std::optional<fs::path> file = path(name);
  return file ? std::optional(map_file(*file)) : std::nullopt;
}

SharedBytes ModelFiles::require(std::string_view name) const {
  if (std::optional<SharedBytes> bytes = find(name)) return *std::move(bytes);

  fail(ErrorCode::not_found, "{}: the model has no such file{}", place(name),
       name == kWeightsFile ? kWeightsHint : "");
}

}  // namespace askwell
