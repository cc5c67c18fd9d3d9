#pragma once

#include <array>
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
inline constexpr auto kTokenizerFiles = std::to_array<std::string_view>(
    {"tokenizer.json", "tokenizer_config.json", "vocab.txt", "vocab.json", "merges.txt",
     "special_tokens_map.json", "added_tokens.json"});
/// A low-rank adapter, as PEFT saves it.
inline constexpr std::string_view kAdapterConfigFile = "adapter_config.json";
inline constexpr std::string_view kAdapterWeightsFile = "adapter_model.safetensors";
/// What askwell's trainer adds to a reader.
inline constexpr std::string_view kReaderSettingsFile = "askwell.json";
inline constexpr std::string_view kReaderTensorsFile = "askwell.safetensors";
/// Ends the message when a model has no kWeightsFile.
inline constexpr std::string_view kWeightsHint =
    " (pickled and sharded weights are not read: save them as one safetensors file)";

/// The files of a Hugging Face model, in a folder or in memory. An adapter's files lie over those
/// of its base model.
class ModelFiles {
 public:
  /// No files yet: see `add`.
  ModelFiles() = default;

  /// `model` is a folder, or the name of a Hugging Face model that is in the local cache.
  explicit ModelFiles(std::string_view model);

  /// The base model that `model` needs beside it, if it is an adapter.
  static std::optional<std::string> base_of(std::string_view model);

  /// Borrows `bytes` as the file `name`, such as "config.json". They must outlive loading only.
  void add(std::string_view name, std::string_view bytes) {
    buffers_[std::string(name)] = bytes;
    borrows_ = true;
  }
  /// Whether it has files that its name would not find again.
  [[nodiscard]] bool borrows() const { return borrows_; }

  [[nodiscard]] std::optional<SharedBytes> find(std::string_view name) const;
  [[nodiscard]] SharedBytes require(std::string_view name) const;

  /// Where a file lies, unless it is in memory or absent.
  [[nodiscard]] std::optional<std::filesystem::path> path(std::string_view name) const;
  [[nodiscard]] bool has_adapter() const { return find(kAdapterConfigFile).has_value(); }

  /// What to call a file in a message.
  [[nodiscard]] std::string place(std::string_view name) const;
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Finds these same files from any working directory, even after a newer revision is pulled.
  [[nodiscard]] const std::string& lasting_name() const { return lasting_name_; }
  /// The lasting name of the model without its adapter. Empty for files in memory.
  [[nodiscard]] const std::string& base_name() const { return base_name_; }
  /// Of the base model. Empty for files in memory.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  struct WithoutBase {};
  ModelFiles(std::string_view model, WithoutBase);
  [[nodiscard]] std::optional<std::string> wanted_base() const;

  std::string name_ = "the model in memory";
  std::string lasting_name_ = name_;
  std::string base_name_;
  std::filesystem::path folder_;
  std::filesystem::path adapter_folder_;
  bool borrows_ = false;
  std::map<std::string, std::string_view, std::less<>> buffers_;
};

/// Needs tokenizer.json, vocab.txt, or vocab.json with merges.txt, and no weights.
Tokenizer load_tokenizer(const ModelFiles& files);

}  // namespace askwell
