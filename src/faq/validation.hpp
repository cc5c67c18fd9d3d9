#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "faq/calibration.hpp"
#include "faq/scorer.hpp"

namespace askwell::faq {

struct Fold {
  struct Test {
    Row row;
    Trial::Kind kind;
    std::size_t entry;
  };
  Members members;
  std::vector<Test> tests;
};

/// Folds to calibrate on. Each also leaves out a few whole entries, whose wordings then stand for
/// questions that are on the subject but unsupported. None if no entry has two wordings.
std::vector<Fold> calibration_folds(const Corpus& corpus, std::uint64_t seed);

/// Folds to choose between recipes on. If no entry has two wordings, questions are held out and
/// must be matched to their answers.
std::vector<Fold> selection_folds(const Corpus& corpus, std::uint64_t seed);

/// What every fold of a corpus shares.
struct Validation {
  const Corpus& corpus;
  const Features& features;
  const Cancellation* cancellation;

  [[nodiscard]] std::vector<Trial> run(const Fold& fold, const FaqRecipe& recipe) const;

  /// Trains `scorer` on everything and, beside it, runs the folds. Returns their trials, in order.
  [[nodiscard]] std::vector<Trial> fit(Scorer& scorer, std::span<const Fold> folds,
                                       const FaqRecipe& recipe, ThreadPool& pool,
                                       const Progress& progress = {}) const;

  struct Choice {
    Hyperparameters hyperparameters;
    std::size_t held_out = 0;
    double accuracy = 0;
  };
  /// Scores the recipe, or if it asks for a search, the best of its classifier's grid.
  [[nodiscard]] Choice choose(std::span<const Fold> folds, const FaqRecipe& recipe,
                              ThreadPool& pool) const;
};

}  // namespace askwell::faq
