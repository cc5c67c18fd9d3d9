#include "askwell/model/model_files.hpp"

#include "askwell/model/hub.hpp"

namespace askwell {

namespace fs = std::filesystem;

ModelFiles::ModelFiles(std::string_view model) : name_(model), folder_(model) {
  if (model.empty()) fail(ErrorCode::invalid_argument, "the model's name is empty");
  std::error_code ignored;
  if (fs::is_directory(folder_, ignored)) {
    const fs::path absolute = fs::absolute(folder_, ignored).lexically_normal();
    lasting_name_ = (absolute.has_filename() ? absolute : absolute.parent_path()).string();
    return;
  }
  const std::optional<HubModel> hub = HubModel::parse(model);
  if (!hub)
    fail(ErrorCode::not_found, "{}: not a folder, nor the name of a Hugging Face model", model);
  const std::optional<fs::path> snapshot = hub->snapshot();
  if (!snapshot) {
    fail(ErrorCode::not_found,
         "{0}: not a folder, and not in {1}: download it with `askwell pull {0}`", model,
         hub_cache_directory().string());
  }
  folder_ = *snapshot;
  lasting_name_ = fmt::format("{}@{}", hub->name, folder_.filename().string());
}

std::optional<SharedBytes> ModelFiles::find(std::string_view name) const {
  if (const auto buffer = buffers_.find(name); buffer != buffers_.end()) {
    return SharedBytes{buffer->second, nullptr};
  }
  std::error_code ignored;
  if (folder_.empty() ||
      fs::symlink_status(folder_ / name, ignored).type() == fs::file_type::not_found) {
    return std::nullopt;
  }
  return map_file(folder_ / name);
}

SharedBytes ModelFiles::require(std::string_view name) const {
  if (std::optional<SharedBytes> bytes = find(name)) return *std::move(bytes);

  fail(ErrorCode::not_found, "{}: the model has no such file{}", place(name),
       name == kWeightsFile ? kWeightsHint : "");
}

}  // namespace askwell
