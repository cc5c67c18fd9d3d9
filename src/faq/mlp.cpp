#include <algorithm>
#include <cmath>

#include "faq/scorer.hpp"

namespace askwell::faq {
namespace {

constexpr std::size_t kBatch = 64;
constexpr std::size_t kMinSteps = 800;
constexpr float kDenseRate = 1.5e-3F;
/// Terms are trained by plain gradient steps, which touch only those of the batch.
constexpr float kLexicalRate = 4;
constexpr float kLabelSmoothing = 0.1F;

/// Draws examples so that a rare entry is seen nearly as often as a common one.
class Sampler {
 public:
  Sampler(Members members, Random& random)
      : members_(std::move(members)), left_(members_.size()), random_(random) {
    float total = 0;
    for (const std::vector<Row>& rows : members_)
      bounds_.push_back(total += std::pow(static_cast<float>(rows.size()), 0.3F));
  }

  Labelled draw(std::size_t count) {
    Labelled batch;
    while (batch.rows.size() < count) {
      const auto entry = static_cast<std::uint32_t>(
          std::upper_bound(bounds_.begin(), bounds_.end(), random_.uniform() * bounds_.back()) -
          bounds_.begin());
      if (entry == members_.size()) continue;  // Rounding reached the total.
      if (left_[entry] == 0) {
        random_.shuffle(members_[entry]);
        left_[entry] = members_[entry].size();
      }
      batch.rows.push_back(members_[entry][--left_[entry]]);
      batch.entries.push_back(entry);
    }
    return batch;
  }

 private:
  Members members_;
  std::vector<std::size_t> left_;
  std::vector<float> bounds_;
  Random& random_;
};

class Adam {
 public:
  explicit Adam(Matrix& values)
      : values_(values), mean_(Matrix::Zero(values.rows(), values.cols())), square_(mean_) {}

  void step(const Matrix& gradient, float rate) {
    constexpr float kMeanDecay = 0.9F;
    constexpr float kSquareDecay = 0.999F;
    // Keeps the moments of a dead unit from decaying into slow subnormals.
    constexpr float kFloor = 1e-15F;
    ++steps_;
    rate *= std::sqrt(1 - std::pow(kSquareDecay, steps_)) / (1 - std::pow(kMeanDecay, steps_));
    mean_.array() = kMeanDecay * mean_.array() + (1 - kMeanDecay) * gradient.array() + kFloor;
    square_.array() =
        kSquareDecay * square_.array() + (1 - kSquareDecay) * (gradient.array().square() + kFloor);
    values_.array() -= rate * mean_.array() * square_.array().rsqrt();
  }

 private:
  Matrix& values_;
  Matrix mean_;
  Matrix square_;
  float steps_ = 0;
};

/// One hidden layer of rectified units, fed by both the embedding and the terms.
class Mlp : public Scorer {
 public:
  void train(const Task& task) override {
    Random random(task.seed);
    const std::size_t examples = initialise(task, random);
    const std::size_t steps = std::max(kMinSteps, task.hyperparameters.epochs * examples / kBatch);
    const float dropout = task.hyperparameters.dropout;
    const auto keep = [&] { return random.uniform() < dropout ? 0 : 1 / (1 - dropout); };
    Sampler sampler(task.members, random);
    Adam first(input_.dense);
    Adam first_bias(input_bias_);
    Adam second(output_);
    Adam second_bias(output_bias_);
    Matrix hidden;
    Matrix error;
    Matrix hidden_error;
    Matrix gradient;
    for (std::size_t step = 0; step < steps; ++step) {
      throw_if_cancelled(task.cancellation);
      const Labelled labelled = sampler.draw(kBatch);
      Features batch = standardised(task.features.select(labelled.rows));
      for (float& value : batch.dense.reshaped<Eigen::RowMajor>()) value *= keep();
      for (std::vector<Term>& terms : batch.lexical) {
        for (Term& term : terms) term.weight *= keep();
        std::erase_if(terms, [](Term term) { return term.weight == 0; });
      }
      activate(batch, hidden);
      for (float& value : hidden.reshaped<Eigen::RowMajor>()) value *= keep();
      logits(hidden, error);
      to_loss_gradient(error, labelled.entries, std::ssize(task.members));

      multiply(error, output_.transpose(), hidden_error);
      hidden_error = (hidden.array() > 0).select(hidden_error / (1 - dropout), 0);
      const float remaining = 1 - static_cast<float>(step) / static_cast<float>(steps);
      multiply(hidden.transpose(), error, gradient);
      second.step(gradient, kDenseRate * remaining);
      second_bias.step(error.colwise().sum(), kDenseRate * remaining);
      multiply(batch.dense.transpose(), hidden_error, gradient);
      first.step(gradient, kDenseRate * remaining);
      first_bias.step(hidden_error.colwise().sum(), kDenseRate * remaining);
      for (Index row = 0; row < hidden_error.rows(); ++row) {
        for (const Term term : batch.lexical[row]) {
          input_.lexical.row(term.id) -=
              kLexicalRate * remaining * term.weight * hidden_error.row(row);
        }
      }
    }
  }

  [[nodiscard]] Matrix score(const Features& texts) const override {
    Matrix hidden;
    Matrix scores;
    activate(standardised(texts), hidden);
    logits(hidden, scores);
    return scores;
  }

  [[nodiscard]] float usual_temperature() const override { return 0.55F; }

  void transfer(Archive& archive, Shape input, std::size_t entries) override {
    archive(centre_, input_, input_bias_, output_, output_bias_);
    const auto is_row = [](const Matrix& matrix, Index width) {
      return matrix.rows() == 1 && matrix.cols() == width;
    };
    Archive::require(is_row(centre_, input.dense) && input_.fits(input, output_.rows()) &&
                         is_row(input_bias_, output_.rows()) &&
                         output_.cols() == padded_columns(entries) &&
                         is_row(output_bias_, output_.cols()),
                     "its layers");
  }

 private:
  /// Returns the number of examples.
  std::size_t initialise(const Task& task, Random& random) {
    const Shape shape = task.features.shape();
    const std::vector<Row> rows = flatten(task.members).rows;
    centre_ = Matrix::Zero(1, shape.dense);
    for (const Row row : rows)
      centre_ += task.features.dense.row(row) / static_cast<float>(rows.size() + 1);
    const Index units = padded_columns(task.hyperparameters.hidden_units);
    const auto bound = [](Index inputs) {
      return 1 / std::sqrt(static_cast<float>(std::max<Index>(inputs, 1)));
    };
    input_ = {random.matrix(shape.dense, units, bound(shape.dense)),
              Matrix::Zero(static_cast<Index>(shape.terms), units)};
    // Without an embedding, only this bias wakes the units at the start.
    input_bias_ = Matrix::Constant(1, units, 0.05F);
    output_ = random.matrix(units, padded_columns(task.members.size()), bound(units));
    output_bias_ = Matrix::Zero(1, output_.cols());
    return rows.size();
  }

  [[nodiscard]] Features standardised(Features texts) const {
    texts.dense.rowwise() -= centre_.row(0);
    normalise_rows(texts.dense);
    texts.dense *= std::sqrt(static_cast<float>(centre_.cols()));
    return texts;
  }

  void activate(const Features& texts, Matrix& hidden) const {
    input_.apply(texts, hidden);
    hidden = (hidden.rowwise() + input_bias_.row(0)).cwiseMax(0);
  }

  void logits(const Matrix& hidden, Matrix& scores) const {
    multiply(hidden, output_, scores);
    scores.rowwise() += output_bias_.row(0);
  }

  /// From logits to the gradient of the smoothed cross-entropy.
  static void to_loss_gradient(Matrix& scores, const std::vector<std::uint32_t>& labels,
                               Index entries) {
    scores.rightCols(scores.cols() - entries).setZero();
    for (Index row = 0; row < scores.rows(); ++row) {
      auto values = scores.row(row).head(entries).array();
      values = (values - values.maxCoeff()).max(-30).exp();
      values = values / values.sum() - kLabelSmoothing / static_cast<float>(entries);
      values[labels[row]] -= 1 - kLabelSmoothing;
    }
  }

  Matrix centre_;
  Projection input_;
  Matrix input_bias_;
  Matrix output_;
  Matrix output_bias_;
};

}  // namespace

std::unique_ptr<Scorer> make_mlp() { return std::make_unique<Mlp>(); }

}  // namespace askwell::faq
