#pragma once

#include <cstddef>
#include <vector>

#include "faq/corpus.hpp"

namespace askwell::faq {

/// Cosines of one text with the training texts: of embeddings if there are any, else of terms.
class Probe {
 public:
  Probe(const Features& texts, std::size_t row, const Features& corpus)
      : texts_(texts),
        row_(static_cast<Index>(row)),
        corpus_(corpus),
        spread_(corpus.dense.cols() == 0 ? corpus.terms : 0) {
    if (corpus.dense.cols() == 0) spread_.add(texts.lexical[row]);
  }

  [[nodiscard]] float cosine(Row row) const {
    return corpus_.dense.cols() != 0 ? dot(texts_.dense, row_, corpus_.dense, row)
                                     : spread_.dot(corpus_.lexical[row]);
  }

  struct Nearest {
    Row row = 0;
    float cosine = -1;
  };

  /// Among `rows`, but for `except`.
  [[nodiscard]] Nearest nearest(RowRange rows, Row except = ~Row{0}) const {
    Nearest best{rows.begin};
    for (Row row = rows.begin; row < rows.end; ++row) {
      if (const float found = cosine(row); row != except && found > best.cosine)
        best = {row, found};
    }
    return best;
  }

 private:
  const Features& texts_;
  Index row_;
  const Features& corpus_;
  SpreadTerms spread_;
};

/// How near a text is to an entry's examples.
class Proximity {
 public:
  Proximity() = default;
  Proximity(const Features& corpus, Members members) : members_(std::move(members)) {
    SpreadTerms spread(corpus.terms);
    for (const std::vector<Row>& rows : members_) {
      RowVector sum = RowVector::Zero(corpus.dense.cols());
      for (const Row row : rows) sum += corpus.dense.row(row);
      float squared = sum.squaredNorm();
      if (corpus.dense.cols() == 0) {
        for (const Row row : rows) spread.add(corpus.lexical[row]);
        for (const Row row : rows) squared += spread.dot(corpus.lexical[row]);
        for (const Row row : rows) spread.erase(corpus.lexical[row]);
      }
      sum_lengths_.push_back(std::sqrt(std::max(squared, 1e-12F)));
    }
  }

  struct Measure {
    Probe::Nearest nearest;
    /// Mostly the cosine with the entry's mean, which a neighbouring subject rarely reaches, and
    /// partly that with its nearest example, which is fair to an entry of varied wordings.
    float closeness = 0;
  };

  [[nodiscard]] Measure measure(const Probe& probe, std::size_t entry) const {
    constexpr float kNearestShare = 0.3F;
    Measure result;
    float sum = 0;
    for (const Row row : members_[entry]) {
      const float cosine = probe.cosine(row);
      sum += cosine;
      if (cosine > result.nearest.cosine) result.nearest = {row, cosine};
    }
    result.closeness =
        kNearestShare * result.nearest.cosine + (1 - kNearestShare) * sum / sum_lengths_[entry];
    return result;
  }

  [[nodiscard]] bool has_examples(std::size_t entry) const { return !members_[entry].empty(); }
  [[nodiscard]] std::size_t entries() const { return members_.size(); }

 private:
  Members members_;
  std::vector<float> sum_lengths_;
};

}  // namespace askwell::faq
