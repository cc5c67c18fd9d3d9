#include "faq/validation.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <numeric>

namespace askwell::faq {
namespace {

constexpr std::size_t kFolds = 5;

struct Plan {
  /// Further folds are skipped once this many wordings are tested.
  std::size_t enough;
  std::size_t min_wordings;
  bool with_outsiders;
};

std::vector<Fold> make_folds(const Corpus& corpus, std::uint64_t seed, const Plan& plan) {
  constexpr std::size_t kNever = kFolds;
  Random random(seed);
  std::vector<std::size_t> fold_of(corpus.texts.size(), kNever);
  std::vector<std::size_t> testable;
  std::size_t dealt = 0;
  Members all = corpus.members();
  for (std::size_t entry = 0; entry < all.size(); ++entry) {
    const Corpus::Entry& rows = corpus.entries[entry];
    if (rows.hints - rows.begin < plan.min_wordings || rows.end - rows.begin < 2) continue;
    testable.push_back(entry);
    random.shuffle(all[entry]);
    for (const Row row : all[entry]) {
      if (row < rows.hints) fold_of[row] = dealt++ % kFolds;
    }
  }
  // A tenth of the entries in each fold, but none if that would leave too few to classify.
  random.shuffle(testable);
  const std::size_t left_out =
      plan.with_outsiders && testable.size() >= kFolds ? divide_up(testable.size(), 10) : 0;

  std::vector<Fold> folds;
  for (std::size_t tested = 0; folds.size() < std::min(kFolds, dealt) && tested < plan.enough;) {
    const std::size_t number = folds.size();
    Fold& fold = folds.emplace_back(Fold{all, {}});
    for (std::size_t i = number * left_out; i < std::min((number + 1) * left_out, testable.size());
         ++i) {
      for (const Row row : std::exchange(fold.members[testable[i]], {})) {
        if (fold_of[row] != kNever) fold.tests.push_back({row, Trial::Kind::left_out_entry, 0});
      }
    }
    for (std::size_t entry = 0; entry < all.size(); ++entry) {
      for (const Row row : fold.members[entry]) {
        if (fold_of[row] == number) fold.tests.push_back({row, Trial::Kind::in_scope, entry});
      }
      tested += std::erase_if(fold.members[entry], [&](Row row) { return fold_of[row] == number; });
    }
  }
  if (plan.with_outsiders && !folds.empty()) {
    for (Row row = corpus.out_of_scope.begin; row < corpus.texts.size(); ++row) {
      const Trial::Kind kind =
          row < corpus.out_of_scope.end ? Trial::Kind::out_of_scope : Trial::Kind::background;
      folds[row % folds.size()].tests.push_back({row, kind, 0});
    }
  }
  return folds;
}

/// The given hyperparameters come first, so they win a tie.
std::vector<Hyperparameters> search_grid(const FaqRecipe& recipe) {
  std::vector<Hyperparameters> grid = {recipe.hyperparameters};
  const auto vary = [&]<class T>(T Hyperparameters::* field, std::initializer_list<T> values) {
    for (std::size_t i = 0, before = grid.size(); i < before; ++i) {
      for (const T value : values) {
        Hyperparameters other = grid[i];
        other.*field = value;
        if (other != grid[i]) grid.push_back(other);
      }
    }
  };
  switch (recipe.classifier) {
    case Classifier::mlp:
      vary(&Hyperparameters::dropout, {0.1F, 0.3F, 0.5F});
      vary(&Hyperparameters::hidden_units, {std::size_t{256}, std::size_t{512}});
      break;
    case Classifier::svm:
      vary(&Hyperparameters::cost, {0.1F, 0.25F, 0.5F, 1.0F, 2.0F, 5.0F});
      break;
    case Classifier::knn:
      vary(&Hyperparameters::neighbours,
           {std::size_t{1}, std::size_t{3}, std::size_t{5}, std::size_t{10}, std::size_t{20}});
      break;
    case Classifier::lfda:
      vary(&Hyperparameters::shrinkage, {0.3F, 0.7F, 0.95F});
      vary(&Hyperparameters::dimensions, {std::size_t{64}, std::size_t{128}});
      break;
  }
  return grid;
}

}  // namespace

std::vector<Fold> calibration_folds(const Corpus& corpus, std::uint64_t seed) {
  return make_folds(corpus, seed, {.enough = 1000, .min_wordings = 2, .with_outsiders = true});
}

std::vector<Fold> selection_folds(const Corpus& corpus, std::uint64_t seed) {
  Plan plan{.enough = 3000, .min_wordings = 2, .with_outsiders = false};
  std::vector<Fold> folds = make_folds(corpus, seed, plan);
  plan.min_wordings = 1;
  return folds.empty() ? make_folds(corpus, seed, plan) : folds;
}

std::vector<Trial> Validation::run(const Fold& fold, const FaqRecipe& recipe) const {
  const std::unique_ptr<Scorer> scorer = make_scorer(recipe.classifier);
  scorer->train({features, fold.members, recipe.hyperparameters, recipe.seed, cancellation});
  std::vector<Row> rows(fold.tests.size());
  std::transform(fold.tests.begin(), fold.tests.end(), rows.begin(),
                 [](const Fold::Test& test) { return test.row; });
  const Matrix scores = scorer->score(features.select(rows));
  const Proximity proximity(features, fold.members);
  std::vector<Trial> trials;
  for (const Fold::Test& test : fold.tests) {
    throw_if_cancelled(cancellation);
    trials.push_back(
        {test.kind, test.entry,
         gather_evidence(scores.row(std::ssize(trials)), Probe(features, test.row, features),
                         proximity, corpus.out_of_scope, test.row)});
  }
  return trials;
}

std::vector<Trial> Validation::fit(Scorer& scorer, std::span<const Fold> folds,
                                   const FaqRecipe& recipe, ThreadPool& pool,
                                   const Progress& progress) const {
  std::vector<std::vector<Trial>> results(folds.size());
  std::atomic<std::size_t> done = 0;
  if (progress) progress("training", 0, folds.size() + 1);
  pool.run(folds.size() + 1, [&](std::size_t job, std::size_t worker) {
    if (job == 0) {
      scorer.train({features, corpus.members(), recipe.hyperparameters, recipe.seed, cancellation});
    } else {
      results[job - 1] = run(folds[job - 1], recipe);
    }
    ++done;
    if (worker == 0 && progress) progress("training", done, folds.size() + 1);
  });
  std::vector<Trial> trials;
  for (std::vector<Trial>& fold : results)
    std::move(fold.begin(), fold.end(), std::back_inserter(trials));
  return trials;
}

Validation::Choice Validation::choose(std::span<const Fold> folds, const FaqRecipe& recipe,
                                      ThreadPool& pool) const {
  const std::vector<Hyperparameters> grid =
      recipe.search ? search_grid(recipe) : std::vector{recipe.hyperparameters};
  std::vector<std::size_t> correct(grid.size() * folds.size());
  pool.run(correct.size(), [&](std::size_t job, std::size_t) {
    FaqRecipe candidate = recipe;
    candidate.hyperparameters = grid[job / folds.size()];
    for (const Trial& trial : run(folds[job % folds.size()], candidate))
      correct[job] += trial.correct() ? 1 : 0;
  });
  Choice best{grid.front()};
  for (const Fold& fold : folds) best.held_out += fold.tests.size();
  for (std::size_t i = 0; i < grid.size() && best.held_out != 0; ++i) {
    const auto own = std::span(correct).subspan(i * folds.size(), folds.size());
    const double accuracy =
        100 * std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(best.held_out);
    if (accuracy > best.accuracy) best = {grid[i], best.held_out, accuracy};
  }
  return best;
}

}  // namespace askwell::faq
