#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "faq/scorer.hpp"

namespace askwell::faq {
namespace {

/// Affinities are quadratic in an entry's examples, so a larger entry is sampled.
constexpr std::size_t kMaxExamples = 256;
/// The neighbour whose distance sets the scale of affinity around an example.
constexpr Index kScaleNeighbour = 7;
constexpr Index kLexicalDimensions = 384;

/// a * b, for any width.
Matrix product(const Matrix& a, const Matrix& b) {
  Matrix wide = Matrix::Zero(b.rows(), padded_columns(static_cast<std::size_t>(b.cols())));
  wide.leftCols(b.cols()) = b;
  Matrix result;
  multiply(a, wide, result);
  return result.leftCols(b.cols());
}

/// Of a symmetric matrix, largest first, with the vectors as columns.
struct Eigenpairs {
  RowVector values;
  Matrix vectors;

  explicit Eigenpairs(const Matrix& symmetric) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(symmetric);
    values = solver.eigenvalues().reverse().cwiseMax(0);
    vectors = solver.eigenvectors().rowwise().reverse();
  }

  /// The matrix that whitens data with this scatter, and drops the directions that it lacks.
  [[nodiscard]] Matrix whitener() const {
    const float least = std::max(values[0] * 1e-5F, 1e-20F);
    const RowVector scales = (values.array() > least).select(values.array().rsqrt(), 0);
    return vectors * scales.asDiagonal();
  }
};

/// Orthonormal directions that hold most of the terms' variance, by subspace iteration.
Matrix lexical_basis(const Features& examples, Random& random) {
  const auto terms = static_cast<Index>(examples.terms);
  const Index width = std::min({kLexicalDimensions, terms, examples.dense.rows()});
  Matrix basis = random.matrix(terms, width, 1);
  for (int iteration = 0; iteration < 2 && width > 0; ++iteration) {
    Matrix next = Matrix::Zero(terms, width);
    for (const std::vector<Term>& row : examples.lexical) {
      RowVector projected = RowVector::Zero(width);
      for (const Term term : row) projected += term.weight * basis.row(term.id);
      for (const Term term : row) next.row(term.id) += term.weight * projected;
    }
    basis = product(next, Eigenpairs(product(next.transpose(), next)).whitener());
  }
  return basis;
}

/// The Laplacian of the locally scaled affinities between an entry's examples.
Matrix affinity_laplacian(const Matrix& points) {
  const Index count = points.rows();
  const Matrix gram = product(points, points.transpose());
  Matrix distances =
      ((-2 * gram).colwise() + gram.diagonal()).rowwise() + gram.diagonal().transpose();
  distances = distances.cwiseMax(0);
  RowVector scales(count);
  for (Index i = 0; i < count; ++i) {
    RowVector row = distances.row(i);
    float* neighbour = row.data() + std::min(kScaleNeighbour, count - 1);
    std::nth_element(row.data(), neighbour, row.data() + count);
    scales[i] = std::sqrt(*neighbour) + 1e-3F;
  }
  Matrix laplacian = -(-distances.array() / (scales.transpose() * scales).array()).max(-30).exp();
  laplacian.diagonal() -= laplacian.rowwise().sum().eval();
  return laplacian;
}

/// The local scatter within entries, and between them.
std::pair<Matrix, Matrix> scatters(const Matrix& points, const Members& members,
                                   const Cancellation* cancellation) {
  const auto total = static_cast<float>(points.rows());
  // A scatter is X'LX for the Laplacian L of its pairs' weights. These two hold LX.
  Matrix within(points.rows(), points.cols());
  Matrix between = points.rowwise() - points.colwise().mean();
  Index first = 0;
  for (const std::vector<Row>& rows : members) {
    throw_if_cancelled(cancellation);
    const Index count = std::ssize(rows);
    if (count == 0) continue;
    const auto size = static_cast<float>(count);
    const Matrix own = points.middleRows(first, count);
    const Matrix local = product(affinity_laplacian(own), own);
    within.middleRows(first, count) = local / size;
    between.middleRows(first, count) +=
        local * (1 / total - 1 / size) - (own.rowwise() - own.colwise().mean()) * (size / total);
    first += count;
  }
  const Matrix transposed = points.transpose();
  return {product(transposed, within), product(transposed, between)};
}

}  // namespace

Projection fit_lfda(const Task& task) {
  Random random(task.seed);
  Members members = task.members;
  for (std::vector<Row>& rows : members) {
    random.shuffle(rows);
    rows.resize(std::min(rows.size(), kMaxExamples));
  }
  const Features examples = task.features.select(flatten(members).rows);
  const Index dense = examples.dense.cols();
  const Matrix basis = lexical_basis(examples, random);
  Matrix points = Matrix::Zero(examples.dense.rows(), dense + basis.cols());
  points.leftCols(dense) = examples.dense;
  for (Index row = 0; row < points.rows(); ++row) {
    for (const Term term : examples.lexical[row])
      points.row(row).tail(basis.cols()) += term.weight * basis.row(term.id);
  }

  auto [within, between] = scatters(points, members, task.cancellation);
  const float shrinkage = task.hyperparameters.shrinkage;
  const float spread = std::max(within.trace() / static_cast<float>(within.rows()), 1e-6F);
  within *= (1 - shrinkage) / spread;
  within.diagonal().array() += shrinkage;
  const Matrix whitener = Eigenpairs(within).whitener();
  const Eigenpairs directions(product(whitener.transpose(), product(between, whitener)));

  const Index kept = std::min(static_cast<Index>(task.hyperparameters.dimensions), points.cols());
  Matrix map = Matrix::Zero(points.cols(), padded_columns(static_cast<std::size_t>(kept)));
  const RowVector weights = directions.values.head(kept).array().sqrt().sqrt();
  map.leftCols(kept) = product(whitener, directions.vectors.leftCols(kept) * weights.asDiagonal());
  return {map.topRows(dense), product(basis, map.bottomRows(basis.cols()))};
}

}  // namespace askwell::faq
