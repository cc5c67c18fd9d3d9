#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "askwell/model/hub.hpp"

/// Which files of a Hub model the cache must hold, for those who download them.
namespace askwell {

enum class HubContents { everything, no_weights };

/// Every file that loading may read. The weights come last, so a folder that has them is whole.
std::span<const std::string_view> wanted_files(HubContents contents, bool adapter);

bool has_weights(const std::filesystem::path& snapshot);

/// Where Hugging Face's clients record that a commit has no such file.
std::filesystem::path absence_marker(const std::filesystem::path& snapshot, std::string_view file);

/// Whether each wanted file is in the cache, or known not to exist.
bool is_cached(const HubModel& model, HubContents contents);

enum class Fetched { done, no_such_file, failed };
/// Brings one file into the Hub's cache.
using HubFetcher = std::function<Fetched(const HubModel& model, std::string_view file)>;

/// For this thread only. It may be empty.
void set_hub_fetcher(HubFetcher fetcher);

/// Gives the thread's fetcher, if it has one, what the cache lacks. After a failure it just stops:
/// another client may have cached all that matters.
void fetch_if_missing(HubModel model);

}  // namespace askwell
