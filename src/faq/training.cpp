#include "askwell/faq/training.hpp"

#include <algorithm>

#include "askwell/model/hub.hpp"
#include "faq/trained.hpp"
#include "faq/tuner.hpp"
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

/// If the recipe asks for it.
void search_settings(Trained& trained, std::span<const Fold> folds, const FaqResources& resources) {
  FaqRecipe& recipe = trained.recipe;
  if (!recipe.search) return;
  if (resources.progress) resources.progress("searching", 0, 1);
  ThreadPool pool(resources.session.threads);
  const Validation validation{trained.corpus, trained.vectors.features, resources.cancellation};
  recipe.hyperparameters = validation.choose(folds, recipe, pool).hyperparameters;
  recipe.search = false;
}

/// Trains the classifier and, beside it, those of the folds. Returns the folds' trials.
std::vector<Trial> fit(Trained& trained, std::span<const Fold> folds,
                       const FaqResources& resources) {
  const Features& features = trained.vectors.features;
  trained.scorer = make_scorer(trained.recipe.classifier);
  trained.proximity = Proximity(features, trained.corpus.members());
  trained.summary.examples = trained.corpus.entries.back().end;
  ThreadPool pool(resources.session.threads);
  return Validation{trained.corpus, features, resources.cancellation}.fit(
      *trained.scorer, folds, trained.recipe, pool, resources.progress);
}

void calibrate(Trained& trained, std::span<const Trial> trials) {
  trained.calibration =
      Calibration(trials, trained.scorer->usual_temperature(), trained.recipe.vectoriser);
  FaqSummary& summary = trained.summary;
  summary.held_out = std::ranges::count(trials, Trial::Kind::in_scope, &Trial::kind);
  summary.held_out_accuracy = 100 *
                              static_cast<double>(std::ranges::count_if(trials, &Trial::correct)) /
                              static_cast<double>(std::max<std::size_t>(summary.held_out, 1));
}

std::shared_ptr<Trained> prepare(FaqData data, const FaqRecipe& recipe,
                                 const FaqResources& resources) {
  check_hyperparameters(recipe.hyperparameters);
  if (recipe.threshold) checked_threshold(*recipe.threshold);
  auto trained = std::make_shared<Trained>();
  trained->corpus = Corpus(data, resources.limits);
  trained->data = std::move(data);
  trained->recipe = recipe;
  return trained;
}

std::shared_ptr<const Model> choose_encoder(Trained& trained, const FaqResources& resources) {
  std::shared_ptr<const Model> encoder = encoder_for(trained.recipe.vectoriser, resources);
  if (encoder) {
    trained.encoder_name = encoder->lasting_name();
    trained.encoder_identity = encoder->identity();
  }
  return encoder;
}

void vectorise(Trained& trained, const std::shared_ptr<const Model>& encoder,
               const Earlier* earlier, const FaqResources& resources) {
  const Vectoriser vectoriser = trained.recipe.vectoriser;
  trained.vectors =
      embed(trained.corpus, vectoriser, encoder, earlier, resources, trained.summary.embedded);
  fit_lexicon(vectoriser, trained.corpus, trained.vectors);
}

void fit_and_calibrate(Trained& trained, const FaqResources& resources) {
  const std::vector<Fold> folds = calibration_folds(trained.corpus, trained.recipe.seed);
  const std::vector<Trial> trials = fit(trained, folds, resources);
  calibrate(trained, trials);
  if (trained.recipe.vectoriser != Vectoriser::hybrid) return;
  ThreadPool pool(resources.session.threads);
  trained.first_stage =
      train_first_stage({trained.corpus, trained.vectors.features, resources.cancellation},
                        {folds, trials, trained.calibration}, trained.recipe.seed, pool);
}

FaqModel finish(const std::shared_ptr<Trained>& trained, std::shared_ptr<const Model> encoder) {
  Features& features = trained->vectors.features;
  // Closeness is then measured on embeddings alone, and terms are quick to find again.
  if (encoder) features.lexical = std::vector<std::vector<Term>>(features.rows());
  return {trained, std::move(encoder), trained->recipe.threshold};
}

std::vector<Tuner::Group> groups_of(const Corpus& corpus, const Members& members) {
  std::vector<Tuner::Group> groups;
  for (const std::vector<Row>& rows : members) {
    if (rows.empty()) continue;
    Tuner::Group& group = groups.emplace_back();
    for (const Row row : rows) group.emplace_back(corpus.texts[row]);
  }
  return groups;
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

FaqModel train_with(Tuner& tuner, FaqData data, const FaqRecipe& recipe,
                    const FaqResources& resources) {
  constexpr double kBeforeCalibrating = 0.6;
  const std::shared_ptr<Trained> trained = prepare(std::move(data), recipe, resources);
  const Corpus& corpus = trained->corpus;
  const std::shared_ptr<const Model> base = choose_encoder(*trained, resources);
  const std::optional<Embedder> embedder =
      make_embedder(recipe.vectoriser, base, resources.session, resources.limits);
  if (!embedder) {
    fail(ErrorCode::invalid_argument, "the vectoriser {} has no encoder to tune",
         kVectoriserNames[recipe.vectoriser]);
  }
  const std::vector<Fold> folds = calibration_folds(corpus, recipe.seed);
  const std::vector<Tuner::Group> groups = groups_of(corpus, corpus.members());
  if (folds.empty() || groups.size() < 2)
    fail(ErrorCode::invalid_argument,
         "tuning needs two entries or more, and one with two wordings");
  tuner.start(base, embedder->pooling(), corpus.entries.back().end);

  // An encoder is sure of every text that it was tuned on. So the first steps leave out one fold,
  // which then calibrates, and only the rest of the steps see everything.
  const Adapter early = tuner.tune(groups_of(corpus, folds.front().members), kBeforeCalibrating);
  vectorise(*trained, base->with(early, false), nullptr, resources);
  search_settings(*trained, std::span(folds).first(1), resources);
  const std::vector<Trial> trials =
      Validation{corpus, trained->vectors.features, resources.cancellation}.run(folds.front(),
                                                                                trained->recipe);

  const std::shared_ptr<const Model> encoder =
      base->with(trained->adapter.emplace(tuner.tune(groups, 1)));
  vectorise(*trained, encoder, nullptr, resources);
  fit(*trained, {}, resources);
  calibrate(*trained, trials);
  return finish(trained, encoder);
}

void check_hyperparameters(const Hyperparameters& values) {
  check_range("hidden_units", static_cast<double>(values.hidden_units), 1, 4096);
  check_range("epochs", static_cast<double>(values.epochs), 1, 1000);
  check_range("dropout", values.dropout, 0, 0.9);
  check_range("cost", values.cost, 1e-4, 1e4);
  check_range("neighbours", static_cast<double>(values.neighbours), 1, 1000);
  check_range("dimensions", static_cast<double>(values.dimensions), 1, 4096);
  check_range("shrinkage", values.shrinkage, 0.005, 1);
}

}  // namespace faq

FaqModel train_faq(FaqData data, const FaqRecipe& recipe, const FaqResources& resources) {
  using namespace faq;
  const std::shared_ptr<Trained> trained = prepare(std::move(data), recipe, resources);
  const std::shared_ptr<const Model> encoder = choose_encoder(*trained, resources);
  vectorise(*trained, encoder, nullptr, resources);
  search_settings(*trained, selection_folds(trained->corpus, recipe.seed), resources);
  fit_and_calibrate(*trained, resources);
  return finish(trained, encoder);
}

FaqModel update_faq(const FaqModel& model, FaqData data, const FaqResources& resources) {
  using namespace faq;
  const Trained& previous = model.trained();
  const std::shared_ptr<Trained> trained = prepare(std::move(data), model.recipe(), resources);
  trained->encoder_name = previous.encoder_name;
  trained->encoder_identity = previous.encoder_identity;
  trained->adapter = previous.adapter;
  const Earlier earlier{previous.corpus, previous.vectors};
  vectorise(*trained, model.encoder(), &earlier, resources);
  if (model.tuned()) {
    // Its encoder has seen the old wordings, so holding them out would prove nothing.
    fit(*trained, {}, resources);
    trained->calibration = previous.calibration;
  } else {
    fit_and_calibrate(*trained, resources);
  }
  return finish(trained, model.encoder());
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
