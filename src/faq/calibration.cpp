#include "faq/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace askwell::faq {
namespace {

using Signals = Eigen::Matrix<float, Calibration::kSignals, 1>;

/// The score of an entry that a fold left out.
constexpr float kAbsent = -1e9F;

float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

/// A constant; the closeness; the classifier's log-odds; and by how much an out-of-scope example
/// rivals the entry's nearest one.
Signals signals(const Evidence& evidence, float probability) {
  constexpr float kRivalMargin = 0.1F;
  const float odds = std::clamp(probability, 0.01F, 0.999F);
  return {1, evidence.proximity.closeness - 0.5F, std::log(odds / (1 - odds)),
          std::max(evidence.out_of_scope_cosine - evidence.proximity.nearest.cosine + kRivalMargin,
                   0.0F)};
}

RowVector softmax(const RowVector& scores, float temperature) {
  // std::exp, because Eigen's vector and scalar forms differ and alignment would choose between
  // them.
  RowVector values = (scores.array() - scores.maxCoeff()) / temperature;
  float sum = 0;
  for (float& value : values) sum += value = std::exp(std::max(value, -60.0F));
  return values / sum;
}

float fit_temperature(std::span<const Trial> trials, float usual) {
  constexpr float kPriorStrength = 20;
  const auto loss = [&](float log_ratio) {
    float sum = kPriorStrength * log_ratio * log_ratio;
    for (const Trial& trial : trials) {
      if (trial.kind != Trial::Kind::in_scope) continue;
      // The floor keeps a few mislabelled examples from deciding it.
      sum -=
          std::log(1e-3F + softmax(trial.evidence.scores,
                                   usual * std::exp(log_ratio))[static_cast<Index>(trial.entry)]);
    }
    return sum;
  };
  float low = -2;
  float high = 2;
  while (high - low > 0.01F) {
    const float third = (high - low) / 3;
    (loss(low + third) < loss(high - third) ? high -= third : low += third);
  }
  return usual * std::exp((low + high) / 2);
}

struct Sample {
  Signals signals;
  float target;
  float weight;
};

/// Newton's method, one weight at a time, with a normal prior on each.
Signals fit_logistic(const std::vector<Sample>& samples, const Signals& prior,
                     const Signals& deviations) {
  Signals weights = prior;
  for (int pass = 0; pass < 100; ++pass) {
    for (Index i = 0; i < weights.size(); ++i) {
      float curvature = 1 / (deviations[i] * deviations[i]);
      float gradient = (weights[i] - prior[i]) * curvature;
      for (const Sample& sample : samples) {
        const float predicted = sigmoid(weights.dot(sample.signals));
        gradient += sample.weight * (predicted - sample.target) * sample.signals[i];
        curvature +=
            sample.weight * predicted * (1 - predicted) * sample.signals[i] * sample.signals[i];
      }
      weights[i] -= std::clamp(gradient / curvature, -deviations[i], deviations[i]);
    }
  }
  return weights;
}

/// The highest threshold that keeps nearly all right answers, within limits that suit any FAQ.
float choose_threshold(std::vector<float> confidences_when_right) {
  constexpr float kUsual = 0.3F;
  constexpr float kPriorCount = 40;
  constexpr std::size_t kGivenUpPercent = 4;
  if (confidences_when_right.empty()) return kUsual;
  std::sort(confidences_when_right.begin(), confidences_when_right.end());
  const float measured =
      confidences_when_right[confidences_when_right.size() * kGivenUpPercent / 100];
  const auto count = static_cast<float>(confidences_when_right.size());
  return std::lerp(kUsual, std::clamp(measured, 0.1F, 0.5F), count / (count + kPriorCount));
}

}  // namespace

Evidence gather_evidence(RowVector scores, const Probe& probe, const Proximity& proximity,
                         RowRange out_of_scope, Row own_row) {
  scores.conservativeResize(static_cast<Index>(proximity.entries()));
  Archive::require(scores.allFinite(), "its scores are not finite");
  for (Index entry = 0; entry < scores.size(); ++entry) {
    if (!proximity.has_examples(entry)) scores[entry] = kAbsent;
  }
  const auto best =
      static_cast<std::size_t>(std::max_element(scores.begin(), scores.end()) - scores.begin());
  return {std::move(scores), best, proximity.measure(probe, best),
          probe.nearest(out_of_scope, own_row).cosine};
}

Calibration::Calibration(std::span<const Trial> trials, float usual_temperature,
                         Vectoriser vectoriser)
    : temperature(fit_temperature(trials, usual_temperature)) {
  // What each kind weighs against the right answers: the traffic that a FAQ is assumed to meet.
  constexpr std::array kShares = {1.0F, 0.3F, 0.1F, 0.05F};
  const auto kind_of = [](const Trial& trial) { return std::to_underlying(trial.kind); };
  const auto best_probability = [&](const Trial& trial) {
    return probabilities(trial.evidence).maxCoeff();
  };
  const auto counts_towards_scope = [](const Trial& trial) {
    return trial.kind != Trial::Kind::in_scope || trial.correct();
  };
  std::array<float, kShares.size()> counts{};
  for (const Trial& trial : trials) counts[kind_of(trial)] += counts_towards_scope(trial) ? 1 : 0;
  std::vector<Sample> samples;
  for (const Trial& trial : trials) {
    if (!counts_towards_scope(trial)) continue;
    samples.push_back(
        {signals(trial.evidence, best_probability(trial)), trial.correct() ? 1.0F : 0.0F,
         std::min(kShares[kind_of(trial)] * counts[0] / counts[kind_of(trial)], 1.0F)});
  }
  // Paraphrases share far fewer terms than meaning.
  const float lexical_bias = vectoriser == Vectoriser::tfidf ? 4.0F : 2.4F;
  const Signals prior(needs_encoder(vectoriser) ? 1.4F : lexical_bias, 16, 0.2F, -15);
  // The slopes barely move: left to the data they flatten, and near misses are then let through.
  Signals::Map(weights.data()) = fit_logistic(samples, prior, Signals(0.4F, 0.3F, 0.02F, 4));

  std::vector<float> confidences;
  for (const Trial& trial : trials) {
    if (!trial.correct()) continue;
    confidences.push_back(confidence(trial.evidence, best_probability(trial)));
  }
  threshold = choose_threshold(std::move(confidences));
}

RowVector Calibration::probabilities(const Evidence& evidence) const {
  return softmax(evidence.scores, temperature);
}

float Calibration::confidence(const Evidence& evidence, float probability) const {
  return probability *
         sigmoid(Signals(Signals::Map(weights.data())).dot(signals(evidence, probability)));
}

}  // namespace askwell::faq
