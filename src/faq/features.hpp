#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "faq/matrix.hpp"
#include "support/archive.hpp"

namespace askwell::faq {

using Row = std::uint32_t;
/// For each entry, the rows that are its examples. In cross-validation, an entry may have none.
using Members = std::vector<std::vector<Row>>;

struct Term {
  std::uint32_t id;
  float weight;
};

struct Shape {
  Index dense = 0;
  std::size_t terms = 0;

  bool operator==(const Shape&) const = default;
};

/// A row for each text: an embedding, lexical terms, or both. Each part has at most unit length.
struct Features {
  Matrix dense;                            ///< No columns without an encoder.
  std::vector<std::vector<Term>> lexical;  ///< Empty rows without a lexicon.
  std::size_t terms = 0;                   ///< The size of the lexicon.

  [[nodiscard]] std::size_t rows() const { return lexical.size(); }
  [[nodiscard]] Shape shape() const { return {dense.cols(), terms}; }

  [[nodiscard]] Features select(std::span<const Row> chosen) const {
    Features part{Matrix(static_cast<Index>(chosen.size()), dense.cols()), {}, terms};
    for (const Row row : chosen) {
      part.dense.row(static_cast<Index>(part.rows())) = dense.row(row);
      part.lexical.push_back(lexical[row]);
    }
    return part;
  }

  friend void transfer(Archive& archive, Features& features) {
    archive(features.dense, features.lexical, features.terms);
    Archive::require(features.dense.rows() == std::ssize(features.lexical), "its vectors' rows");
    for (const std::vector<Term>& row : features.lexical) {
      Archive::require(
          std::all_of(row.begin(), row.end(), [&](Term term) { return term.id < features.terms; }),
          "a term's id");
    }
  }
};

/// Weights for both parts of a row of Features, with `padded_columns` outputs.
struct Projection {
  Matrix dense;
  Matrix lexical;

  void apply(const Features& input, Matrix& output) const {
    multiply(input.dense, dense, output);
    for (Index row = 0; row < output.rows(); ++row) {
      for (const Term term : input.lexical[row])
        output.row(row) += term.weight * lexical.row(term.id);
    }
  }

  [[nodiscard]] bool fits(Shape input, Index outputs) const {
    return dense.rows() == input.dense && lexical.rows() == static_cast<Index>(input.terms) &&
           dense.cols() == outputs && lexical.cols() == outputs &&
           outputs == padded_columns(static_cast<std::size_t>(outputs));
  }

  friend void transfer(Archive& archive, Projection& projection) {
    archive(projection.dense, projection.lexical);
  }
};

/// One row's terms spread over the lexicon, for products with many other rows.
class SpreadTerms {
 public:
  explicit SpreadTerms(std::size_t terms) : weights_(terms) {}

  void add(std::span<const Term> row, float factor = 1) {
    for (const Term term : row) weights_[term.id] += factor * term.weight;
  }
  void erase(std::span<const Term> row) {
    for (const Term term : row) weights_[term.id] = 0;
  }
  [[nodiscard]] float dot(std::span<const Term> row) const {
    float sum = 0;
    for (const Term term : row) sum += term.weight * weights_[term.id];
    return sum;
  }

 private:
  std::vector<float> weights_;
};

struct Labelled {
  std::vector<Row> rows;
  std::vector<std::uint32_t> entries;
};

inline Labelled flatten(const Members& members) {
  Labelled all;
  for (std::uint32_t entry = 0; entry < members.size(); ++entry) {
    all.rows.insert(all.rows.end(), members[entry].begin(), members[entry].end());
    all.entries.resize(all.rows.size(), entry);
  }
  return all;
}

}  // namespace askwell::faq
