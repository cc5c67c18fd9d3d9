#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "askwell/model/encoder.hpp"
#include "askwell/model/encoder_source.hpp"
#include "askwell/search/document.hpp"
#include "askwell/support/limits.hpp"

namespace askwell {

struct IndexOptions {
  /// It is asked for the encoder of the index that is being replaced, or else for the default.
  EncoderSource encoder = load_encoder;
  /// Keep the documents of that index, but for those that are added again or removed.
  bool keep_others = false;
  SessionOptions session{};
  Limits limits{};
  const Cancellation* cancellation = nullptr;
};

struct IndexSummary {
  std::size_t documents = 0;  ///< That were added.
  std::size_t passages = 0;   ///< In the index, kept ones included.
  std::size_t embedded = 0;   ///< The others had their vectors already.
  std::size_t removed = 0;    ///< Passages of sources that the old index had and the new one lacks.
};

/// Writes an index from a stream of documents, in bounded memory. If there is an index at `path`,
/// only passages that it lacks are embedded, and it stays whole until `finish` replaces it.
class IndexBuilder {
 public:
  /// Refuses to replace a file that is not an index.
  explicit IndexBuilder(const std::filesystem::path& path, const IndexOptions& options = {});
  IndexBuilder(IndexBuilder&& other) noexcept;
  IndexBuilder& operator=(IndexBuilder&& other) noexcept;
  ~IndexBuilder();

  /// A document that is refused leaves the builder as it was.
  void add(const Document& document);
  /// With `keep_others`, drops a source, the records of a file, or the files under a folder.
  /// What was added stays. Returns whether the old index has any of them.
  bool remove(const std::string& source);
  IndexSummary finish();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace askwell
