#include "model/hub_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "askwell/model/model_files.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

constexpr auto kWholeModelFiles = std::to_array<std::string_view>({
    kConfigFile,
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "special_tokens_map.json",
    "added_tokens.json",
    "README.md",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
    "2_Dense/config.json",
    "2_Dense/model.safetensors",
    kReaderSettingsFile,
    kReaderTensorsFile,
    kWeightsFile,
});
constexpr std::array kHubAdapterFiles = {kAdapterConfigFile, kReaderSettingsFile,
                                         kReaderTensorsFile, kAdapterWeightsFile};

thread_local HubFetcher hub_fetcher;

}  // namespace

std::span<const std::string_view> wanted_files(HubContents contents, bool adapter) {
  if (adapter) return kHubAdapterFiles;
  return std::span(kWholeModelFiles)
      .first(kWholeModelFiles.size() - (contents == HubContents::everything ? 0 : 1));
}

bool has_weights(const fs::path& snapshot) {
  std::error_code absent;
  return fs::exists(snapshot / kWeightsFile, absent) ||
         fs::exists(snapshot / kAdapterWeightsFile, absent);
}

fs::path absence_marker(const fs::path& snapshot, std::string_view file) {
  return snapshot.parent_path().parent_path() / ".no_exist" / snapshot.filename() / file;
}

bool is_cached(const HubModel& model, HubContents contents) {
  const std::optional<fs::path> snapshot = model.snapshot();
  if (!snapshot) return false;
  // A pinned model has a snapshot only once it has every small file that matters.
  if (model.pin != nullptr && (contents == HubContents::no_weights || has_weights(*snapshot)))
    return true;
  std::error_code absent;
  const bool adapter = !fs::exists(*snapshot / kConfigFile, absent) &&
                       fs::exists(*snapshot / kAdapterConfigFile, absent);
  return std::ranges::all_of(wanted_files(contents, adapter), [&](std::string_view file) {
    return fs::exists(*snapshot / file, absent) ||
           fs::exists(absence_marker(*snapshot, file), absent);
  });
}

void set_hub_fetcher(HubFetcher fetcher) { hub_fetcher = std::move(fetcher); }

void fetch_if_missing(HubModel model) {
  if (!hub_fetcher || is_cached(model, HubContents::everything)) return;
  // A copy, as the host may set another while it runs.
  const HubFetcher fetcher = hub_fetcher;
  const auto fetch = [&](std::string_view file) {
    // By commit once that is known, so that all files belong together even if the branch moves.
    if (const auto snapshot = model.snapshot()) model.revision = snapshot->filename().string();
    const Fetched fetched = fetcher(model, file);
    if (const auto snapshot = model.snapshot(); snapshot && fetched == Fetched::no_such_file) {
      // Spares the next load the question. A cache that cannot be written still serves.
      const fs::path marker = absence_marker(*snapshot, file);
      std::error_code ignored;
      fs::create_directories(marker.parent_path(), ignored);
      std::ofstream(marker).flush();
    }
    return fetched;
  };
  const Fetched config = fetch(kConfigFile);
  if (config == Fetched::failed) return;
  const bool adapter = config == Fetched::no_such_file;
  for (const std::string_view file : wanted_files(HubContents::everything, adapter)) {
    if (file != kConfigFile && fetch(file) == Fetched::failed) return;
  }
}

}  // namespace askwell
