#include "askwell/faq/training.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>

#include "askwell/model/hub.hpp"
#include "faq/trained.hpp"
#include "faq/validation.hpp"

namespace askwell {
namespace faq {
namespace {

std::shared_ptr<const Model> encoder_for(Vectoriser vectoriser, const FaqResources& resources) {
  if (!needs_encoder(vectoriser)) return nullptr;
  return resources.encoder(
      std::string(vectoriser == Vectoriser::bert ? kPlainBert : kDefaultFaqEncoder));
}

Vectorised embed(const Corpus& corpus, Vectoriser vectoriser,
                 const std::shared_ptr<const Model>& encoder, const Earlier* earlier,
                 const FaqResources& resources, std::size_t& embedded) {
  std::optional<Embedder> embedder =
      make_embedder(vectoriser, encoder, resources.session, resources.limits);
  return embed_corpus(corpus, embedder ? &*embedder : nullptr, earlier, resources, embedded);
}

/// Trains the classifier and, beside it, those of the folds that calibrate it.
void fit(Trained& trained, const FaqResources& resources) {
  FaqRecipe& recipe = trained.recipe;
  Features& features = trained.vectors.features;
  const Validation validation{trained.corpus, features, resources.cancellation};
  ThreadPool pool(resources.session.threads);
  if (recipe.search) {
    if (resources.progress) resources.progress("searching", 0, 1);
    recipe.hyperparameters =
        validation.choose(selection_folds(trained.corpus, recipe.seed), recipe, pool)
            .hyperparameters;
    recipe.search = false;
  }

  const Members members = trained.corpus.members();
  const std::vector<Fold> folds = calibration_folds(trained.corpus, recipe.seed);
  std::vector<std::vector<Trial>> results(folds.size());
  trained.scorer = make_scorer(recipe.classifier);
  std::atomic<std::size_t> done = 0;
  if (resources.progress) resources.progress("training", 0, folds.size() + 1);
  pool.run(folds.size() + 1, [&](std::size_t job, std::size_t worker) {
    if (job == 0) {
      trained.scorer->train(
          {features, members, recipe.hyperparameters, recipe.seed, resources.cancellation});
    } else {
      results[job - 1] = validation.run(folds[job - 1], recipe);
    }
    ++done;
    if (worker == 0 && resources.progress) resources.progress("training", done, folds.size() + 1);
  });

  std::vector<Trial> trials;
  for (std::vector<Trial>& fold : results)
    std::move(fold.begin(), fold.end(), std::back_inserter(trials));
  trained.calibration = Calibration(trials, trained.scorer->usual_temperature(), recipe.vectoriser);
  trained.proximity = Proximity(features, members);

  FaqSummary& summary = trained.summary;
  summary.examples = trained.corpus.entries.back().end;
  summary.held_out = std::ranges::count(trials, Trial::Kind::in_scope, &Trial::kind);
  summary.held_out_accuracy = 100 *
                              static_cast<double>(std::ranges::count_if(trials, &Trial::correct)) /
                              static_cast<double>(std::max<std::size_t>(summary.held_out, 1));
  // Closeness is then measured on embeddings alone, and terms are quick to find again.
  if (needs_encoder(recipe.vectoriser))
    features.lexical = std::vector<std::vector<Term>>(features.rows());
}

FaqModel build(FaqData data, const FaqRecipe& recipe, const FaqModel* previous,
               const FaqResources& resources) {
  check_hyperparameters(recipe.hyperparameters);
  if (recipe.threshold) checked_threshold(*recipe.threshold);
  const auto trained = std::make_shared<Trained>();
  trained->corpus = Corpus(data, resources.limits);
  trained->data = std::move(data);
  trained->recipe = recipe;
  const auto encoder =
      previous != nullptr ? previous->encoder() : encoder_for(recipe.vectoriser, resources);
  if (encoder) {
    trained->encoder_name =
        previous != nullptr ? previous->trained().encoder_name : encoder->lasting_name();
    trained->encoder_identity = encoder->identity();
  }
  std::optional<Earlier> earlier;
  if (previous != nullptr)
    earlier.emplace(Earlier{previous->trained().corpus, previous->trained().vectors});
  trained->vectors = embed(trained->corpus, recipe.vectoriser, encoder,
                           earlier ? &*earlier : nullptr, resources, trained->summary.embedded);
  fit_lexicon(recipe.vectoriser, trained->corpus, trained->vectors);
  fit(*trained, resources);
  return {trained, encoder, recipe.threshold};
}

template <class Enum, std::size_t Count>
std::vector<Enum> chosen_or_all(const std::vector<Enum>& chosen, const Names<Enum, Count>& names) {
  std::vector<Enum> values;
  for (const std::string_view name : names.names) {
    const Enum value = names.parse(name);
    if (chosen.empty() || std::ranges::count(chosen, value) != 0) values.push_back(value);
  }
  return values;
}

}  // namespace

void check_hyperparameters(const Hyperparameters& values) {
  const auto check = [](std::string_view name, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
      fail(ErrorCode::invalid_argument, "{} must be from {} to {}, not {:g}", name, least, most,
           value);
    }
  };
  check("hidden_units", static_cast<double>(values.hidden_units), 1, 4096);
  check("epochs", static_cast<double>(values.epochs), 1, 1000);
  check("dropout", values.dropout, 0, 0.9);
  check("cost", values.cost, 1e-4, 1e4);
  check("neighbours", static_cast<double>(values.neighbours), 1, 1000);
  check("dimensions", static_cast<double>(values.dimensions), 1, 4096);
  check("shrinkage", values.shrinkage, 0.005, 1);
}

}  // namespace faq

FaqModel train_faq(FaqData data, const FaqRecipe& recipe, const FaqResources& resources) {
  return faq::build(std::move(data), recipe, nullptr, resources);
}

FaqModel update_faq(const FaqModel& model, FaqData data, const FaqResources& resources) {
  return faq::build(std::move(data), model.recipe(), &model, resources);
}

std::vector<FaqComparison> compare_faq(const FaqData& data, const FaqGrid& grid,
                                       const FaqResources& resources) {
  using namespace faq;
  const Corpus corpus(data, resources.limits);
  const std::vector<Fold> folds = selection_folds(corpus, grid.seed);
  if (folds.empty())
    fail(ErrorCode::invalid_argument,
         "nothing can be held out: no entry has two wordings, or a wording and an answer");
  const std::vector<Vectoriser> vectorisers = chosen_or_all(grid.vectorisers, kVectoriserNames);
  const std::vector<Classifier> classifiers = chosen_or_all(grid.classifiers, kClassifierNames);
  ThreadPool pool(resources.session.threads);
  std::vector<FaqComparison> table;
  Vectorised vectors;
  for (const Vectoriser vectoriser : vectorisers) {
    std::size_t embedded = 0;
    const bool has_embeddings =
        vectoriser == Vectoriser::embedding && vectorisers.front() == Vectoriser::hybrid;
    if (!has_embeddings)
      vectors = embed(corpus, vectoriser, encoder_for(vectoriser, resources), nullptr, resources,
                      embedded);
    fit_lexicon(vectoriser, corpus, vectors);
    for (const Classifier classifier : classifiers) {
      if (resources.progress)
        resources.progress("comparing", table.size(), vectorisers.size() * classifiers.size());
      const FaqRecipe recipe{.vectoriser = vectoriser,
                             .classifier = classifier,
                             .search = grid.search,
                             .seed = grid.seed};
      const Validation::Choice choice =
          Validation{corpus, vectors.features, resources.cancellation}.choose(folds, recipe, pool);
      table.push_back({vectoriser, classifier, choice.held_out, choice.accuracy});
    }
  }
  std::stable_sort(table.begin(), table.end(),
                   [](const auto& a, const auto& b) { return a.accuracy > b.accuracy; });
  return table;
}

}  // namespace askwell
