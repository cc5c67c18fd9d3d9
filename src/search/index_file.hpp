#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <span>
#include <vector>

#include "askwell/support/files.hpp"
#include "search/index_format.hpp"

namespace askwell::search {

struct Postings {
  std::span<const std::uint16_t> holders;
  std::span<const std::uint8_t> counts;
};

struct StoredVector {
  std::span<const std::int8_t> units;
  float step;
};

/// Whether a file starts as an index of any version does.
bool is_index(std::string_view file);

/// Checked views into a mapped index. Threads can share it.
class IndexFile {
 public:
  explicit IndexFile(const std::filesystem::path& path);

  [[nodiscard]] const Directory& directory() const { return directory_; }
  [[nodiscard]] std::size_t passages() const { return firsts_.back(); }
  /// The number of a segment's first passage.
  [[nodiscard]] std::size_t first(std::size_t segment) const { return firsts_[segment]; }

  /// A passage's segment, and its number there.
  [[nodiscard]] std::pair<const Segment*, std::size_t> locate(std::size_t number) const;
  [[nodiscard]] SourcePassage passage(std::size_t number) const;
  [[nodiscard]] StoredVector vector(std::size_t number) const;
  [[nodiscard]] Postings postings(const Segment& segment, TermId term) const;
  /// Calls `visit(number)` on the passages that have a term, until it returns true. It starts in
  /// the segment of passage `near`.
  template <class Visit>
  bool any_holder(TermId term, const Visit& visit, std::size_t near = 0) const {
    const auto start =
        static_cast<std::size_t>(std::ranges::upper_bound(firsts_, near) - firsts_.begin()) - 1;
    for (std::size_t step = 0; step < directory_.segments.size(); ++step) {
      const std::size_t i = (start + step) % directory_.segments.size();
      for (const std::uint16_t holder : postings(directory_.segments[i], term).holders) {
        if (visit(firsts_[i] + holder)) return true;
      }
    }
    return false;
  }

  /// Items [first, first + count) of the array at `offset`.
  template <class T>
  [[nodiscard]] std::span<const T> array(std::uint64_t offset, std::uint64_t count,
                                         std::uint64_t first = 0) const {
    const std::size_t size = body_.size();
    require(offset <= size && first <= size && count <= size && offset % alignof(T) == 0);
    return {reinterpret_cast<const T*>(checked(offset + first * sizeof(T), count * sizeof(T))),
            count};
  }

  void require(bool consistent) const;

 private:
  void read_directory();
  [[nodiscard]] const char* checked(std::size_t offset, std::size_t size) const;

  std::string name_;
  SharedBytes file_;
  std::string_view body_;
  Directory directory_;
  std::vector<std::size_t> firsts_{0};
  mutable std::vector<std::atomic<bool>> verified_;
};

}  // namespace askwell::search
