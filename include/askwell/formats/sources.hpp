#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "askwell/formats/text_file.hpp"
#include "askwell/search/document.hpp"
#include "askwell/support/cancellation.hpp"
#include "askwell/support/progress.hpp"

namespace askwell {

struct SourceOptions {
  ReadOptions input{};
  bool titles = true;  ///< If false, documents get no title and no background.
  /// For the links of a Stack Exchange dump, such as "coffee.stackexchange.com". Default: from its
  /// path.
  std::string site{};
  Progress progress{};  ///< In bytes of input.
  const Cancellation* cancellation = nullptr;
};

struct SkippedFile {
  std::string path;
  std::string reason;
};

using DocumentSink = std::function<void(Document&&)>;

/// Hands `sink` the documents of files and folders, one at a time and always in the same order.
/// A file in a folder that cannot be used is skipped. One that was named is an error.
std::vector<SkippedFile> read_sources(std::span<const std::filesystem::path> paths,
                                      const DocumentSink& sink, const SourceOptions& options = {});

class IndexBuilder;

/// Adds them to an index, in the place of all that it had from those paths.
std::vector<SkippedFile> add_sources(IndexBuilder& builder,
                                     std::span<const std::filesystem::path> paths,
                                     const SourceOptions& options = {});

}  // namespace askwell
