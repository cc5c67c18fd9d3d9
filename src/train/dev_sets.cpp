#include "train/dev_sets.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <unordered_map>

#include "askwell/eval/reading.hpp"
#include "askwell/support/hash.hpp"
#include "askwell/support/random.hpp"

namespace askwell::train {
namespace {

constexpr std::size_t kMostQuestions = 400;

/// A dev question's best span, and its F1 if the span is given and if it is not.
struct Outcome {
  std::size_t set;
  double weight;
  double margin;
  double answered;
  double abstained;
};

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

/// The value among `count` from `first` on, `step` apart, that `merit` rates highest.
template <class Merit>
double best_of(double first, double step, int count, const Merit& merit) {
  std::pair best{merit(first), first};
  for (int i = 1; i < count; ++i)
    best = std::max(best, {merit(first + step * i), first + step * i});
  return best.second;
}

ScoreCalibration calibrate(std::span<const Outcome> outcomes) {
  // The step is smoothed so that no single question decides. The pull toward 0 keeps a model able
  // to abstain when dev has no question that it should abstain on.
  constexpr double kSmoothing = 0.5;
  constexpr double kPull = 3e-4;
  const double margin = best_of(-8, 0.125, 129, [&](double candidate) {
    double f1 = -kPull * candidate * candidate;
    for (const Outcome& outcome : outcomes) {
      f1 += outcome.weight * (outcome.answered - outcome.abstained) *
            logistic((outcome.margin - candidate) / kSmoothing);
    }
    return f1;
  });
  // The scale makes a score the chance that the span is at least partly right.
  const double scale = best_of(1.5, 0.125, 85, [&](double candidate) {
    double likelihood = 0;
    for (const Outcome& outcome : outcomes) {
      const double odds = (outcome.margin - margin) / candidate;
      likelihood += outcome.weight * std::log(logistic(outcome.answered > 0 ? odds : -odds));
    }
    return likelihood;
  });
  return {static_cast<float>(margin), static_cast<float>(scale)};
}

}  // namespace

std::uint64_t hash_of(std::span<const ReadingSet> sets, std::uint64_t hash) {
  for (const ReadingSet& set : sets) {
    for (const std::string& passage : set.passages) hash = hash_bytes(passage, hash);
    for (const LabelledQuestion& question : set.questions) {
      std::string labels =
          fmt::format("{} {} {} {} {} {} {} {}", question.text, question.passage,
                      question.references, question.turn, question.given.start, question.given.end,
                      question.affirmation ? kAffirmationNames[*question.affirmation] : "",
                      question.continuation ? kContinuationNames[*question.continuation] : "");
      for (const TextRange& place : question.places) labels += fmt::format(" {}", place.start);
      hash = hash_bytes(labels, hash);
    }
  }
  return hash;
}

ReadingSet hold_out(ReadingSet& data, double share, std::uint64_t seed) {
  std::unordered_map<std::string_view, std::size_t> first_copy;
  std::vector<std::size_t> original;
  std::vector<std::size_t> distinct;
  for (const std::string& passage : data.passages) {
    original.push_back(first_copy.try_emplace(passage, original.size()).first->second);
  }
  std::vector<bool> asked_about(original.size());
  for (const LabelledQuestion& question : data.questions)
    asked_about[original.at(question.passage)] = true;
  for (std::size_t i = 0; i < original.size(); ++i) {
    if (asked_about[i]) distinct.push_back(i);
  }
  const auto passages = [&](double part) {
    return static_cast<std::size_t>(std::lround(part * static_cast<double>(distinct.size())));
  };
  const std::size_t count =
      std::min(passages(share),
               std::max<std::size_t>(
                   passages(kMostQuestions / static_cast<double>(data.questions.size())), 1));
  Random(seed, data.questions.size()).shuffle(distinct);
  std::vector<bool> held(original.size());
  for (std::size_t i = 0; i < count && i + 1 < distinct.size(); ++i) held[distinct[i]] = true;

  std::array<ReadingSet, 2> parts;
  std::vector<std::size_t> new_index;
  for (std::size_t i = 0; i < original.size(); ++i) {
    ReadingSet& part = parts[held[original[i]] ? 1 : 0];
    new_index.push_back(part.passages.size());
    part.passages.push_back(std::move(data.passages[i]));
    if (!data.utterances.empty()) part.utterances.push_back(std::move(data.utterances.at(i)));
  }
  for (LabelledQuestion& question : data.questions) {
    ReadingSet& part = parts[held[original.at(question.passage)] ? 1 : 0];
    question.passage = new_index[question.passage];
    part.questions.push_back(std::move(question));
  }
  parts[0].format = parts[1].format = data.format;
  parts[0].name = data.name;
  parts[1].name = data.name + " (held out)";
  data = std::move(parts[0]);
  return std::move(parts[1]);
}

DevSets choose_dev(std::span<ReadingSet> data, std::vector<ReadingSet> given, double share,
                   std::uint64_t seed) {
  for (ReadingSet& set : data) given.push_back(hold_out(set, share, seed));
  std::erase_if(given, [](const ReadingSet& set) { return set.questions.empty(); });
  if (!given.empty()) return {std::move(given)};
  DevSets dev{{data.begin(), data.end()}, true};
  for (ReadingSet& set : dev.sets) {
    set.questions.resize(std::min(set.questions.size(), kMostQuestions));
    set.name += " (trained on)";
  }
  return dev;
}

DevResult score_dev(Reader& reader, std::span<const ReadingSet> dev,
                    std::optional<ScoreCalibration> fixed, const Cancellation* cancellation) {
  std::vector<Outcome> outcomes;
  DevResult result;
  for (std::size_t set = 0; set < dev.size(); ++set) {
    const std::vector<Answer> answers =
        with_place([&] { return dev[set].name; },
                   [&] { return answer_all(reader, dev[set], History::gold, {}, cancellation); });
    result.scores.push_back({dev[set].name, answers.size()});
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const double score = std::clamp<double>(answers[i].best().score, 1e-7, 1 - 1e-7);
      outcomes.push_back({set, 1 / static_cast<double>(answers.size() * dev.size()),
                          ScoreCalibration().scale * std::log(score / (1 - score)),
                          question_f1(dev[set], i, answers[i].best().text),
                          question_f1(dev[set], i, "")});
    }
  }
  result.calibration = fixed ? *fixed : calibrate(outcomes);
  for (const Outcome& outcome : outcomes) {
    const double f1 =
        outcome.margin >= result.calibration.margin ? outcome.answered : outcome.abstained;
    result.f1 += 100 * outcome.weight * f1;
    result.scores[outcome.set].f1 += 100 * outcome.weight * f1 * static_cast<double>(dev.size());
  }
  return result;
}

}  // namespace askwell::train
