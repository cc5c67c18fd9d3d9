#include "faq/first_stage.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace askwell::faq {
namespace {

constexpr std::size_t kFewestHeldOut = 500;
constexpr std::size_t kHiddenUnits = 64;

/// A held-out text, if the first stage had answered it.
struct Shortcut {
  float confidence;
  Trial::Kind kind;
  bool spoiled;  ///< The whole model got it right or rejected it, and this does neither.
};

float best_confidence(const Calibration& calibration, const Evidence& evidence) {
  return calibration.confidence(evidence, calibration.probabilities(evidence).maxCoeff());
}

/// Surest first.
std::vector<Shortcut> compare(std::span<const Trial> trials, const Calibration& calibration,
                              const Reference& reference) {
  std::vector<Shortcut> shortcuts;
  for (const Trial& trial : trials) {
    const Trial& whole = reference.trials[shortcuts.size()];
    const bool rejected =
        best_confidence(reference.calibration, whole.evidence) < reference.calibration.threshold;
    shortcuts.push_back({best_confidence(calibration, trial.evidence), trial.kind,
                         !trial.correct() && (whole.correct() || rejected)});
  }
  std::ranges::stable_sort(shortcuts, std::greater(), &Shortcut::confidence);
  return shortcuts;
}

/// The lowest above `slip` that spoils next to none of any kind of trial.
std::optional<float> choose_gate(std::span<const Shortcut> shortcuts, float slip) {
  constexpr std::array kMostSpoiled = {0.002F, 0.003F, 0.0F, 0.0F};
  // A few entries are left out, and their trials understate how near an unsupported question gets.
  constexpr float kLowest = 0.95F;
  constexpr float kRounding = 1e-3F;
  constexpr float kFewestPassing = 0.1F;
  std::array<float, kMostSpoiled.size()> counts{};
  for (const Shortcut& shortcut : shortcuts) ++counts.at(std::to_underlying(shortcut.kind));
  std::array<float, kMostSpoiled.size()> spoiled{};
  float passing = 0;
  float gate = 1;
  for (const Shortcut& shortcut : shortcuts) {
    const auto kind = std::to_underlying(shortcut.kind);
    spoiled.at(kind) += shortcut.spoiled ? 1 : 0;
    if (shortcut.confidence < std::max(kLowest, slip + kRounding) ||
        spoiled.at(kind) > kMostSpoiled.at(kind) * counts.at(kind))
      break;
    gate = shortcut.confidence;
    passing += shortcut.kind == Trial::Kind::in_scope ? 1 : 0;
  }
  return passing >= kFewestPassing * counts[0] ? std::optional(gate) : std::nullopt;
}

/// The highest confidence with which it gives a stored wording to an entry that is not its own. A
/// correction is such a wording, and the gate must not let the mistake through again.
float surest_slip(const FirstStage& stage, const Validation& whole) {
  Members members = whole.corpus.members();
  std::vector<Row>& rejected = members.emplace_back();
  for (Row row = whole.corpus.out_of_scope.begin; row < whole.corpus.out_of_scope.end; ++row)
    rejected.push_back(row);
  float surest = 0;
  for (std::size_t entry = 0; entry < members.size(); ++entry) {
    throw_if_cancelled(whole.cancellation);
    for (const Row& row : members[entry]) {
      const Features text = stage.features.select({&row, 1});
      const Evidence evidence =
          gather_evidence(stage.scorer->score(text).row(0), Probe(text, 0, stage.features),
                          stage.proximity, whole.corpus.out_of_scope);
      if (evidence.best != entry)
        surest = std::max(surest, best_confidence(stage.calibration, evidence));
    }
  }
  return surest;
}

}  // namespace

void FirstStage::transfer(Archive& archive, const Corpus& corpus, std::size_t terms) {
  archive(features, calibration, gate);
  const Shape shape{0, terms};
  Archive::require(features.shape() == shape && features.rows() == corpus.texts.size() && gate > 0,
                   "its first stage");
  scorer->transfer(archive, shape, corpus.entries.size());
  if (archive.reading()) proximity = Proximity(features, corpus.members());
}

std::optional<FirstStage> train_first_stage(const Validation& whole, const Reference& reference,
                                            std::uint64_t seed, ThreadPool& pool) {
  const auto held_out = std::ranges::count(reference.trials, Trial::Kind::in_scope, &Trial::kind);
  if (std::cmp_less(held_out, kFewestHeldOut)) return std::nullopt;
  const FaqRecipe recipe{.vectoriser = Vectoriser::tfidf,
                         .hyperparameters = {.hidden_units = kHiddenUnits},
                         .seed = seed};
  FirstStage stage;
  stage.features = {Matrix(whole.features.dense.rows(), 0), whole.features.lexical,
                    whole.features.terms};
  const std::vector<Trial> trials =
      Validation{whole.corpus, stage.features, whole.cancellation}.fit(
          *stage.scorer, reference.folds, recipe, pool);
  stage.calibration = Calibration(trials, stage.scorer->usual_temperature(), recipe.vectoriser);
  stage.proximity = Proximity(stage.features, whole.corpus.members());
  const std::optional<float> gate =
      choose_gate(compare(trials, stage.calibration, reference), surest_slip(stage, whole));
  if (!gate) return std::nullopt;
  stage.gate = *gate;
  return stage;
}

}  // namespace askwell::faq
