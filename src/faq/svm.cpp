#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "faq/scorer.hpp"

namespace askwell::faq {
namespace {

constexpr int kMaxPasses = 40;
constexpr float kTolerance = 0.1F;
/// The value of the constant feature that stands for the bias.
constexpr float kBiasFeature = 1;

/// A linear SVM for each entry against the rest, with a squared hinge loss, solved by dual
/// coordinate descent (Hsieh et al., 2008). All of them step on an example together.
class Svm : public Scorer {
 public:
  void train(const Task& task) override {
    const Shape shape = task.features.shape();
    const Labelled examples = flatten(task.members);
    const Index entries = std::ssize(task.members);
    const Index columns = padded_columns(task.members.size());
    weights_ = {Matrix::Zero(shape.dense, columns),
                Matrix::Zero(static_cast<Index>(shape.terms), columns)};
    bias_ = Matrix::Zero(1, columns);
    Matrix duals = Matrix::Zero(std::ssize(examples.rows), entries);
    const float usual_size = static_cast<float>(examples.rows.size()) / static_cast<float>(entries);

    std::vector<Index> order(examples.rows.size());
    std::iota(order.begin(), order.end(), 0);
    Random random(task.seed);
    float violation = kTolerance;
    for (int pass = 0; pass < kMaxPasses && violation >= kTolerance; ++pass) {
      throw_if_cancelled(task.cancellation);
      random.shuffle(order);
      violation = 0;
      for (const Index i : order) {
        // The examples of a small entry cost more to get wrong.
        const auto size = static_cast<float>(task.members[examples.entries[i]].size());
        const float cost = task.hyperparameters.cost * std::sqrt(usual_size / size);
        violation = std::max(
            violation, step(task.features.select({&examples.rows[i], 1}), examples.entries[i], cost,
                            {duals.row(i).data(), task.members.size()}));
      }
    }
  }

  [[nodiscard]] Matrix score(const Features& texts) const override {
    Matrix scores;
    weights_.apply(texts, scores);
    return scores.rowwise() + kBiasFeature * bias_.row(0);
  }

  [[nodiscard]] float usual_temperature() const override { return 0.11F; }

  void transfer(Archive& archive, Shape input, std::size_t entries) override {
    archive(weights_, bias_);
    Archive::require(weights_.fits(input, padded_columns(entries)) && bias_.rows() == 1 &&
                         bias_.cols() == padded_columns(entries),
                     "its weights");
  }

 private:
  /// Returns the largest violation of optimality that it found.
  float step(const Features& example, std::size_t label, float cost, std::span<float> duals) {
    const Matrix scores = score(example);
    const std::vector<Term>& terms = example.lexical.front();
    const float ridge = 1 / (2 * cost);
    float curvature = ridge + example.dense.squaredNorm() + kBiasFeature * kBiasFeature;
    for (const Term term : terms) curvature += term.weight * term.weight;

    float violation = 0;
    for (Index entry = 0; entry < std::ssize(duals); ++entry) {
      const float sign = std::cmp_equal(entry, label) ? 1 : -1;
      float& dual = duals[entry];
      const float gradient = sign * scores(0, entry) - 1 + ridge * dual;
      if (dual == 0 && gradient >= 0) continue;
      violation = std::max(violation, std::abs(gradient));
      const float next = std::max(dual - gradient / curvature, 0.0F);
      const float change = sign * (next - std::exchange(dual, next));
      for (Index i = 0; i < example.dense.cols(); ++i)
        weights_.dense(i, entry) += change * example.dense(0, i);
      for (const Term term : terms) weights_.lexical(term.id, entry) += change * term.weight;
      bias_(0, entry) += change * kBiasFeature;
    }
    return violation;
  }

  Projection weights_;
  Matrix bias_;
};

}  // namespace

std::unique_ptr<Scorer> make_svm() { return std::make_unique<Svm>(); }

}  // namespace askwell::faq
