#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "askwell/kernels/kernel.hpp"

#if EIGEN_WORLD_VERSION == 3 && EIGEN_MAJOR_VERSION == 4
/// Eigen's own frees the old block first, and so frees it twice if there is no memory for the new.
template <>
inline void Eigen::DenseStorage<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::Dynamic,
                                Eigen::RowMajor>::resize(Index size, Index rows, Index cols) {
  if (size != m_rows * m_cols) {
    DenseStorage().swap(*this);
    if (size > 0) DenseStorage(size, rows, cols).swap(*this);
  }
  m_rows = rows;
  m_cols = cols;
}
#endif

namespace askwell::faq {

using Index = Eigen::Index;
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using RowVector = Eigen::RowVectorXf;

// Eigen is compiled for the oldest CPU, so the large products go to the encoder's kernels. They
// also give a row the same result in any batch.
inline const kernels::FloatOps& float_ops() {
  static const kernels::FloatOps& ops = *kernels::choose_kernel().floats;
  return ops;
}

/// The width that the right side of `multiply` needs.
inline Index padded_columns(std::size_t columns) {
  return static_cast<Index>(round_up(columns, kernels::kPanel));
}

/// product = a * b.
inline void multiply(const Matrix& a, const Matrix& b, Matrix& product) {
  product.resize(a.rows(), b.cols());
  if (a.cols() == 0) product.setZero();
  const auto rows = static_cast<std::size_t>(a.rows());
  const auto depth = static_cast<std::size_t>(a.cols());
  const auto columns = static_cast<std::size_t>(b.cols());
  if (product.size() != 0)
    float_ops().multiply(
        {rows, columns, depth, a.data(), depth, b.data(), columns, product.data(), columns});
}

inline float dot(const Matrix& a, Index a_row, const Matrix& b, Index b_row) {
  return float_ops().dot(a.data() + a_row * a.cols(), b.data() + b_row * b.cols(),
                         static_cast<std::size_t>(a.cols()));
}

/// Leaves a row of zeros as it is.
inline void normalise_rows(Matrix& matrix) {
  for (Index row = 0; row < matrix.rows(); ++row) {
    const float squared = dot(matrix, row, matrix, row);
    if (squared > 0) matrix.row(row) /= std::sqrt(squared);
  }
}

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with any library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t value = state_ += 0x9E3779B97F4A7C15;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
  }

  /// In [0, 1).
  float uniform() { return static_cast<float>(next() >> 40) * 0x1p-24F; }

  /// Uniform in (-bound, bound).
  Matrix matrix(Index rows, Index columns, float bound) {
    Matrix values(rows, columns);
    for (Index i = 0; i < values.size(); ++i) values.data()[i] = (2 * uniform() - 1) * bound;
    return values;
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[next() % left]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace askwell::faq
