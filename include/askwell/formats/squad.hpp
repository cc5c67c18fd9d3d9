#pragma once

#include <filesystem>

#include "askwell/formats/reading_files.hpp"

namespace askwell {

/// As `read_reading_set`, but refuses anything other than SQuAD 1.1 or 2.0.
inline ReadingSet read_squad(const std::filesystem::path& path, const ReadOptions& options = {}) {
  ReadingSet data = read_reading_set(path, options);
  if (data.format != ReadingFormat::squad) {
    fail(ErrorCode::unsupported, "{}: this is {}, which SQuAD's metrics would score wrongly",
         data.name, data.format == ReadingFormat::quac ? "a QuAC dialogue" : "a FriendsQA scene");
  }
  return data;
}

}  // namespace askwell
