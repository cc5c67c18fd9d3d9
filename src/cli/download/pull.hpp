#pragma once

#include <filesystem>
#include <string_view>

#include "model/hub_files.hpp"

namespace askwell::cli {

using Contents = HubContents;

/// Brings the model's files into the Hub's cache, verifies each, and returns their folder.
std::filesystem::path download(const HubModel& model, Contents contents);

/// Uses the network only if `model` is a Hugging Face name whose files are not all cached.
void download_if_missing(std::string_view model, Contents contents);

}  // namespace askwell::cli
