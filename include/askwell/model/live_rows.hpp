#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "askwell/model/batch.hpp"

namespace askwell {

/// The rows of a batch that an encoder is still working on. They lie end to end, and a row's number
/// among them is its place.
class LiveRows {
 public:
  static constexpr std::uint32_t kDropped = UINT32_MAX;

  void reset(const Batch& batch) {
    rows_.resize(batch.rows().size());
    std::iota(rows_.begin(), rows_.end(), 0U);
    places_ = rows_;
    starts_.clear();
    for (std::size_t i = 0; i <= batch.sequences(); ++i) starts_.push_back(batch.first_row(i));
  }

  /// Keeps the places that `kept` marks, and calls `move(from, to)` for each that changes.
  template <class Move>
  void keep(std::span<const std::uint8_t> kept, const Move& move) {
    std::uint32_t next = 0;
    for (std::size_t place = 0, sequence = 1; sequence < starts_.size(); ++sequence) {
      for (; place < starts_[sequence]; ++place) {
        places_[rows_[place]] = kept[place] != 0 ? next : kDropped;
        if (kept[place] == 0) continue;
        if (next != place) move(place, next);
        rows_[next++] = rows_[place];
      }
      starts_[sequence] = next;
    }
    rows_.resize(next);
  }

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] std::size_t row_at(std::size_t place) const { return rows_[place]; }
  [[nodiscard]] std::size_t place_of(std::size_t row) const { return places_[row]; }
  [[nodiscard]] bool holds(std::size_t row) const { return places_[row] != kDropped; }

  [[nodiscard]] std::size_t sequences() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t first_place(std::size_t sequence) const { return starts_[sequence]; }
  [[nodiscard]] std::size_t length(std::size_t sequence) const {
    return starts_[sequence + 1] - starts_[sequence];
  }

 private:
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> places_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace askwell
