#include <algorithm>
#include <cmath>
#include <numeric>

#include "faq/scorer.hpp"

namespace askwell::faq {
namespace {

/// A neighbour whose cosine is lower by this much has 1/e of the vote.
constexpr float kVoteScale = 0.1F;

/// The nearest examples vote for their entries. An entry with none among them scores its best
/// cosine, so that every entry has a rank.
class Neighbours : public Scorer {
 public:
  explicit Neighbours(bool learned_distance) : learned_(learned_distance) {}

  void train(const Task& task) override {
    if (learned_) projection_ = fit_lfda(task);
    Labelled all = flatten(task.members);
    examples_ = placed(task.features.select(all.rows));
    labels_ = std::move(all.entries);
    // A small entry has fewer voters than a large one, so each of its votes weighs more.
    const std::size_t neighbours = task.hyperparameters.neighbours;
    for (const std::vector<Row>& rows : task.members) {
      vote_weights_.push_back(
          std::sqrt(static_cast<float>(neighbours) /
                    static_cast<float>(std::clamp<std::size_t>(rows.size(), 1, neighbours))));
    }
    neighbours_ = std::min(neighbours, labels_.size());
  }

  [[nodiscard]] Matrix score(const Features& texts) const override {
    constexpr Index kBlock = 16;  // Each example is read once for this many texts.
    const Features queries = placed(texts);
    const Index count = queries.dense.rows();
    const float parts = examples_.dense.cols() != 0 && examples_.terms != 0 ? 2 : 1;
    Matrix scores(count, std::ssize(vote_weights_));
    Matrix cosines(kBlock, std::ssize(labels_));
    SpreadTerms spread(examples_.terms);
    for (Index first = 0; first < count; first += kBlock) {
      const Index rows = std::min(kBlock, count - first);
      for (Index example = 0; example < cosines.cols(); ++example) {
        for (Index i = 0; i < rows; ++i)
          cosines(i, example) = dot(queries.dense, first + i, examples_.dense, example);
      }
      for (Index i = 0; i < rows; ++i) {
        spread.add(queries.lexical[first + i]);
        for (Index example = 0; example < cosines.cols(); ++example) {
          const float cosine =
              (cosines(i, example) + spread.dot(examples_.lexical[example])) / parts;
          cosines(i, example) = std::isfinite(cosine) ? cosine : -1;
        }
        spread.erase(queries.lexical[first + i]);
        scores.row(first + i) = vote(cosines.row(i).data());
      }
    }
    return scores;
  }

  [[nodiscard]] float usual_temperature() const override { return learned_ ? 0.07F : 0.05F; }

  void transfer(Archive& archive, Shape input, std::size_t entries) override {
    archive(projection_, examples_, labels_, vote_weights_, neighbours_);
    const Index width = examples_.dense.cols();
    Archive::require(learned_ ? projection_.fits(input, width) && examples_.terms == 0
                              : examples_.shape() == input,
                     "its examples' width");
    Archive::require(labels_.size() == examples_.rows() && vote_weights_.size() == entries &&
                         neighbours_ <= labels_.size() &&
                         std::all_of(labels_.begin(), labels_.end(),
                                     [&](std::uint32_t label) { return label < entries; }),
                     "its examples' labels");
  }

 private:
  [[nodiscard]] Features placed(Features texts) const {
    if (!learned_) return texts;
    Features projected{{}, std::vector<std::vector<Term>>(texts.rows()), 0};
    projection_.apply(texts, projected.dense);
    normalise_rows(projected.dense);
    return projected;
  }

  [[nodiscard]] RowVector vote(const float* cosines) const {
    std::vector<Row> order(labels_.size());
    std::iota(order.begin(), order.end(), 0);
    const auto last = order.begin() + static_cast<std::ptrdiff_t>(neighbours_);
    std::partial_sort(order.begin(), last, order.end(), [&](Row a, Row b) {
      return std::pair(cosines[b], a) < std::pair(cosines[a], b);
    });
    RowVector scores = RowVector::Constant(std::ssize(vote_weights_), -1);
    RowVector votes = RowVector::Zero(scores.size());
    for (Row row = 0; row < labels_.size(); ++row)
      scores[labels_[row]] = std::max(scores[labels_[row]], cosines[row]);
    for (auto row = order.begin(); row != last; ++row)
      votes[labels_[*row]] += std::exp(cosines[*row] / kVoteScale);
    for (Index entry = 0; entry < scores.size(); ++entry) {
      if (votes[entry] > 0)
        scores[entry] = kVoteScale * std::log(votes[entry] * vote_weights_[entry]);
    }
    return scores;
  }

  bool learned_;
  Projection projection_;
  Features examples_;
  std::vector<std::uint32_t> labels_;
  std::vector<float> vote_weights_;
  std::size_t neighbours_ = 0;
};

}  // namespace

std::unique_ptr<Scorer> make_neighbours(bool learned_distance) {
  return std::make_unique<Neighbours>(learned_distance);
}

}  // namespace askwell::faq
