#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "askwell/support/files.hpp"
#include "askwell/text/tokenizer.hpp"

namespace askwell {

inline constexpr std::string_view kConfigFile = "config.json";
inline constexpr std::string_view kWeightsFile = "model.safetensors";
/// Ends the message when a model has no kWeightsFile.
inline constexpr std::string_view kWeightsHint =
    " (pickled and sharded weights are not read: save them as one safetensors file)";

/// The files of a Hugging Face model, in a folder or in memory.
class ModelFiles {
 public:
  /// No files yet: see `add`.
  ModelFiles() = default;

  /// `model` is a folder, or the name of a Hugging Face model that is in the local cache.
  explicit ModelFiles(std::string_view model);

  /// Borrows `bytes` as the file `name`, such as "config.json". They must outlive loading only.
  void add(std::string_view name, std::string_view bytes) { buffers_[std::string(name)] = bytes; }

  [[nodiscard]] std::optional<SharedBytes> find(std::string_view name) const;
  [[nodiscard]] SharedBytes require(std::string_view name) const;

  /// What to call a file in a message.
  [[nodiscard]] std::string place(std::string_view name) const { return (folder_ / name).string(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Finds these same files from any working directory, even after a newer revision is pulled.
  [[nodiscard]] const std::string& lasting_name() const { return lasting_name_; }
  /// Empty for files in memory.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  std::string name_ = "the model in memory";
  std::string lasting_name_ = name_;
  std::filesystem::path folder_;
  std::map<std::string, std::string_view, std::less<>> buffers_;
};

/// Needs tokenizer.json or vocab.txt, and no weights.
Tokenizer load_tokenizer(const ModelFiles& files);

}  // namespace askwell
