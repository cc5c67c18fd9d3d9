#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "askwell/faq/options.hpp"
#include "faq/features.hpp"

namespace askwell::faq {

struct Task {
  const Features& features;
  const Members& members;
  Hyperparameters hyperparameters;
  std::uint64_t seed;
  const Cancellation* cancellation;
};

/// A classifier: it gives each text a score for each entry.
class Scorer {
 public:
  Scorer() = default;
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  virtual ~Scorer() = default;

  virtual void train(const Task& task) = 0;
  /// A row for each text. Columns past the last entry are padding.
  [[nodiscard]] virtual Matrix score(const Features& texts) const = 0;
  /// What to divide scores by to get log-probabilities, before any are held out to measure it.
  [[nodiscard]] virtual float usual_temperature() const = 0;
  /// Writes or reads it, and checks that it fits these sizes.
  virtual void transfer(Archive& archive, Shape input, std::size_t entries) = 0;
};

std::unique_ptr<Scorer> make_mlp();
std::unique_ptr<Scorer> make_svm();
std::unique_ptr<Scorer> make_neighbours(bool learned_distance);

inline std::unique_ptr<Scorer> make_scorer(Classifier classifier) {
  if (classifier == Classifier::mlp) return make_mlp();
  return classifier == Classifier::svm ? make_svm()
                                       : make_neighbours(classifier == Classifier::lfda);
}

/// A map into a space where an entry's examples lie close together (Sugiyama, 2007).
Projection fit_lfda(const Task& task);

}  // namespace askwell::faq
