#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "search/index_file.hpp"
#include "support/atomic_file.hpp"

namespace askwell::search {

/// An embedding of length 1, in eight bits.
struct QuantizedVector {
  explicit QuantizedVector(std::span<const float> vector);

  [[nodiscard]] StoredVector stored() const { return {units, step}; }

  std::vector<std::int8_t> units;
  float step = 0;
};

/// Writes passages and their vectors as an index file, a segment at a time.
class IndexWriter {
 public:
  /// `directory` gives the encoder and the dimensions.
  IndexWriter(const std::filesystem::path& path, Directory directory);

  void add(SourcePassage passage, const StoredVector& vector);
  [[nodiscard]] std::size_t passages() const { return passages_; }
  /// Puts the file in its place.
  void commit();

 private:
  struct Posting {
    TermId term;
    std::uint16_t holder;
    std::uint8_t count;
  };

  void add_terms(const SourcePassage& passage);
  void write_postings(Segment& segment);
  void write_segment();
  /// Returns their offset.
  std::uint64_t write(std::string_view bytes);
  template <class T>
  std::uint64_t write(const std::vector<T>& items) {
    return write({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
  }
  void end_block();

  AtomicFile file_;
  Directory directory_;
  TermFinder finder_;
  std::size_t passages_ = 0;
  std::string block_;

  // The open segment.
  std::vector<std::int8_t> vectors_;
  std::vector<float> steps_;
  std::vector<float> lengths_;
  std::vector<std::uint64_t> record_starts_;
  std::vector<Posting> postings_;
  std::vector<TermId> terms_;
};

}  // namespace askwell::search
