#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "askwell/kernels/kernel.hpp"
#include "askwell/model/batch.hpp"

namespace askwell {

/// Where an encoder keeps the rows of a batch. Each starts in a place of its own, and neighbouring
/// places may be merged between layers. The places lie end to end.
class Places {
 public:
  void reset(const Batch& batch) {
    of_row_.resize(batch.rows().size());
    std::iota(of_row_.begin(), of_row_.end(), 0U);
    sizes_.assign(of_row_.size(), 1);
    log_sizes_.reserve(of_row_.size() + kernels::kPanel);
    log_sizes_.clear();
    starts_.clear();
    for (std::size_t i = 0; i <= batch.sequences(); ++i) starts_.push_back(batch.first_row(i));
  }

  /// Merges each place that `joins` marks with the one before it, which must be in its sequence.
  /// `blend(from, to, share)` must make `from` that share of what `to` holds.
  template <class Blend>
  void merge(std::span<const std::uint8_t> joins, const Blend& blend) {
    std::uint32_t count = 0;
    auto row = of_row_.begin();
    for (std::size_t from = 0, sequence = 1; sequence < starts_.size(); ++sequence) {
      for (; from < starts_[sequence]; ++from) {
        const std::uint32_t size = sizes_[from];
        if (joins[from] == 0) sizes_[count++] = 0;
        const std::uint32_t to = count - 1;
        sizes_[to] += size;
        if (from != to) blend(from, to, static_cast<float>(size) / static_cast<float>(sizes_[to]));
        row = std::fill_n(row, size, to);
      }
      starts_[sequence] = count;
    }
    sizes_.resize(count);
    if (count == of_row_.size()) return;
    log_sizes_.assign(count + kernels::kPanel, 0);  // Kernels read whole vectors.
    for (std::size_t place = 0; place < count; ++place)
      log_sizes_[place] = std::log(static_cast<float>(sizes_[place]));
  }

  [[nodiscard]] std::size_t size() const { return sizes_.size(); }
  [[nodiscard]] std::size_t of(std::size_t row) const { return of_row_[row]; }
  [[nodiscard]] bool is_alone(std::size_t row) const { return sizes_[of(row)] == 1; }
  /// From `first` on: added to a score, it draws the attention that all of a place's rows would.
  /// Null if nothing is merged.
  [[nodiscard]] const float* log_sizes(std::size_t first) const {
    return log_sizes_.empty() ? nullptr : &log_sizes_[first];
  }

  [[nodiscard]] std::size_t sequences() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t first(std::size_t sequence) const { return starts_[sequence]; }
  [[nodiscard]] std::size_t length(std::size_t sequence) const {
    return starts_[sequence + 1] - starts_[sequence];
  }

 private:
  std::vector<std::uint32_t> of_row_;
  std::vector<std::uint32_t> sizes_;
  std::vector<float> log_sizes_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace askwell
