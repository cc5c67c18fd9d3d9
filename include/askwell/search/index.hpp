#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/model/embedder.hpp"
#include "askwell/model/encoder_source.hpp"
#include "askwell/search/passages.hpp"
#include "askwell/text/terms.hpp"

namespace askwell {

namespace search {
class IndexFile;
}

/// An index file, mapped, and its encoder. Immutable and cheap to copy, so threads share one.
/// Replacing the file does not disturb it.
class Index {
 public:
  /// Refuses an encoder other than the one that it was made with.
  static Index open(const std::filesystem::path& path, const EncoderSource& encoder = load_encoder);

  [[nodiscard]] std::size_t passages() const;
  [[nodiscard]] SourcePassage passage(std::size_t number) const;
  /// The number of the passage with this key and source, if the index has one.
  [[nodiscard]] std::optional<std::size_t> find(std::uint64_t key, std::string_view source) const;

  [[nodiscard]] const std::shared_ptr<const Model>& encoder() const { return encoder_; }
  [[nodiscard]] const search::IndexFile& file() const { return *file_; }

 private:
  Index(std::shared_ptr<const search::IndexFile> file, std::shared_ptr<const Model> encoder)
      : file_(std::move(file)), encoder_(std::move(encoder)) {}

  std::shared_ptr<const search::IndexFile> file_;
  std::shared_ptr<const Model> encoder_;
};

/// A passage must have one of the values given for each name. "source" names its source, the file
/// of its record, or a folder above that.
using Filter = Metadata;

bool passes(const SourcePassage& passage, const Filter& filter);

struct Hit {
  std::size_t number = 0;
  SourcePassage passage;
  float score = 0;    ///< The two below, fused. From 0 to 1, on one scale for all questions.
  float cosine = 0;   ///< Between the embeddings.
  float lexical = 0;  ///< BM25, as a share of the most that the question's words could earn.
};

/// A question as the index compares it.
struct SearchQuery {
  std::vector<float> vector;  ///< Of length 1.
  std::vector<std::pair<TermId, float>> terms;

  /// This, with `share` of `other` mixed in.
  [[nodiscard]] SearchQuery mixed(const SearchQuery& other, float share) const;
};

struct SearchOptions {
  SessionOptions session{};
  Limits limits{};
};

/// Searches an index by meaning and by words, exactly. One thread uses it at a time.
class Searcher {
 public:
  static constexpr std::size_t kDefaultTop = 5;

  explicit Searcher(Index index, const SearchOptions& options = {});

  /// Best first, and no text twice.
  [[nodiscard]] std::vector<Hit> search(std::string_view question, std::size_t top = kDefaultTop,
                                        const Filter& filter = {},
                                        const Cancellation* cancellation = nullptr) {
    return search(prepare(question, cancellation), top, filter);
  }

  [[nodiscard]] SearchQuery prepare(std::string_view question,
                                    const Cancellation* cancellation = nullptr);
  [[nodiscard]] std::vector<Hit> search(const SearchQuery& query, std::size_t top,
                                        const Filter& filter = {});

  /// What `search` would say of one passage.
  [[nodiscard]] Hit rate(const SearchQuery& query, std::size_t number);

  [[nodiscard]] TermFinder& terms() { return terms_; }
  [[nodiscard]] const Index& index() const { return index_; }

 private:
  Index index_;
  Limits limits_;
  Embedder embedder_;
  TermFinder terms_;
  std::vector<Buffer<float>> scratch_;  ///< For each thread.
};

}  // namespace askwell
