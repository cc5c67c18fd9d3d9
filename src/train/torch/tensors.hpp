#pragma once

#include <ATen/ATen.h>

#include <algorithm>
#include <vector>

#include "askwell/model/batch.hpp"
#include "model/safetensors.hpp"

/// Moves askwell's arrays and batches to libtorch and back.
namespace askwell::train {

using Indices = std::vector<std::int64_t>;

inline std::int64_t to_index(std::size_t value) { return static_cast<std::int64_t>(value); }

inline at::Tensor to_torch(const std::vector<float>& values, const std::vector<std::size_t>& shape,
                           at::Device device) {
  const at::Tensor tensor = at::empty(Indices(shape.begin(), shape.end()), at::kFloat);
  std::copy(values.begin(), values.end(), tensor.data_ptr<float>());
  return tensor.to(device);
}

inline at::Tensor to_torch(const Indices& values, at::Device device) {
  return at::tensor(values, at::kLong).to(device);
}

inline Array to_array(const at::Tensor& tensor) {
  const at::Tensor host = tensor.detach().cpu().contiguous();
  const float* values = host.data_ptr<float>();
  return {{host.sizes().begin(), host.sizes().end()}, {values, values + host.numel()}};
}

/// Goes between a batch's rows, laid end to end, and a rectangle of its sequences.
class Padding {
 public:
  Padding(const Batch& batch, at::Device device) : sequences_(to_index(batch.sequences())) {
    std::size_t longest = 0;
    for (std::size_t i = 0; i < batch.sequences(); ++i)
      longest = std::max(longest, batch.length(i));
    Indices rows;
    Indices cells;
    Indices outside;
    for (std::size_t sequence = 0; sequence < batch.sequences(); ++sequence) {
      for (std::size_t i = 0; i < longest; ++i) {
        const bool inside = i < batch.length(sequence);
        if (inside) cells.push_back(to_index(rows.size()));
        rows.push_back(to_index(batch.first_row(sequence) + (inside ? i : 0)));
        outside.push_back(inside ? 0 : 1);
      }
    }
    rows_ = to_torch(rows, device);
    cells_ = to_torch(cells, device);
    outside_ = to_torch(outside, device).to(at::kBool).view({sequences_, -1});
  }

  /// From [rows, width] to [sequences, longest, width]. Padding repeats a sequence's first row.
  [[nodiscard]] at::Tensor pad(const at::Tensor& rows) const {
    return rows.index_select(0, rows_).view({sequences_, -1, rows.size(1)});
  }
  [[nodiscard]] at::Tensor pad(const at::Tensor& rows, double filler) const {
    return pad(rows).masked_fill(outside_.unsqueeze(2), filler);
  }
  [[nodiscard]] at::Tensor unpad(const at::Tensor& rectangle) const {
    return rectangle.flatten(0, 1).index_select(0, cells_);
  }
  /// [sequences, longest], true in the padding.
  [[nodiscard]] const at::Tensor& outside() const { return outside_; }

 private:
  std::int64_t sequences_;
  at::Tensor rows_;
  at::Tensor cells_;
  at::Tensor outside_;
};

}  // namespace askwell::train
