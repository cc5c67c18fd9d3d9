#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "askwell/eval/faq_report.hpp"
#include "askwell/faq/changes.hpp"
#include "askwell/faq/faq.hpp"

namespace askwell {

struct FaqOutcome {
  const FaqEntry* expected;  ///< Null for a question that is out of scope.
  FaqAnswer answer;

  [[nodiscard]] const FaqEntry* predicted() const { return answer.candidates.front().entry; }
  [[nodiscard]] bool correct() const { return predicted() == expected; }
};

namespace faq_metrics {

inline double percent(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

inline Triggering triggering(std::span<const FaqOutcome> outcomes, float threshold) {
  std::size_t in_scope = 0;
  std::size_t right = 0;
  std::size_t wrong = 0;
  std::size_t rejected = 0;
  for (const FaqOutcome& outcome : outcomes) {
    in_scope += outcome.expected != nullptr ? 1 : 0;
    if (outcome.answer.passes(threshold)) {
      ++(outcome.correct() ? right : wrong);
    } else if (outcome.expected == nullptr) {
      ++rejected;
    }
  }
  return {threshold, percent(right, in_scope), percent(wrong, outcomes.size()),
          percent(rejected, outcomes.size() - in_scope)};
}

inline double calibration_error(std::span<const FaqOutcome> outcomes) {
  std::array<double, 15> gaps{};
  for (const FaqOutcome& outcome : outcomes) {
    const double confidence = outcome.answer.confidence;
    gaps.at(std::min(static_cast<std::size_t>(confidence * gaps.size()), gaps.size() - 1)) +=
        confidence - (outcome.correct() ? 1 : 0);
  }
  double error = 0;
  for (const double gap : gaps) error += std::abs(gap) / static_cast<double>(outcomes.size());
  return error;
}

/// The chance that a question in scope gets more confidence than one out of it. Ties count half.
inline std::optional<double> auroc(std::span<const FaqOutcome> outcomes) {
  std::vector<float> inside;
  std::vector<float> outside;
  for (const FaqOutcome& outcome : outcomes)
    (outcome.expected != nullptr ? inside : outside).push_back(outcome.answer.confidence);
  if (inside.empty() || outside.empty()) return std::nullopt;
  std::sort(outside.begin(), outside.end());
  double wins = 0;
  for (const float confidence : inside) {
    const auto [below, through] = std::equal_range(outside.begin(), outside.end(), confidence);
    wins += static_cast<double>((below - outside.begin()) + (through - outside.begin())) / 2;
  }
  return wins / static_cast<double>(inside.size() * outside.size());
}

inline void add_entry_scores(std::span<const FaqOutcome> outcomes, FaqReport& report) {
  struct Counts {
    std::size_t expected = 0;
    std::size_t predicted = 0;
    std::size_t correct = 0;
  };
  std::map<std::string_view, Counts> counts;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> confused;
  std::size_t correct = 0;
  for (const FaqOutcome& outcome : outcomes) {
    if (outcome.expected == nullptr) continue;
    ++report.in_scope;
    ++counts[outcome.expected->label].expected;
    ++counts[outcome.predicted()->label].predicted;
    if (outcome.correct()) {
      ++counts[outcome.expected->label].correct;
      ++correct;
    } else {
      ++confused[{outcome.expected->label, outcome.predicted()->label}];
    }
  }
  report.accuracy = percent(correct, report.in_scope);
  for (const auto& [label, count] : counts) {
    if (count.expected == 0) continue;
    report.entries.push_back({std::string(label), count.expected,
                              percent(count.correct, count.predicted),
                              percent(count.correct, count.expected),
                              percent(2 * count.correct, count.expected + count.predicted)});
  }
  for (const EntryScores& entry : report.entries)
    report.macro_f1 += entry.f1 / static_cast<double>(report.entries.size());
  for (const auto& [pair, count] : confused)
    report.confusions.push_back({std::string(pair.first), std::string(pair.second), count});
  std::stable_sort(report.entries.begin(), report.entries.end(),
                   [](const auto& a, const auto& b) { return a.f1 < b.f1; });
  std::stable_sort(report.confusions.begin(), report.confusions.end(),
                   [](const auto& a, const auto& b) { return a.questions > b.questions; });
}

}  // namespace faq_metrics

inline FaqReport summarise(std::span<const FaqOutcome> outcomes, float threshold) {
  if (outcomes.empty()) fail(ErrorCode::invalid_argument, "there are no questions to evaluate");
  constexpr int kCurveSteps = 100;
  FaqReport report;
  faq_metrics::add_entry_scores(outcomes, report);
  report.out_of_scope = outcomes.size() - report.in_scope;
  report.calibration_error = faq_metrics::calibration_error(outcomes);
  report.auroc = faq_metrics::auroc(outcomes);
  report.at_threshold = faq_metrics::triggering(outcomes, threshold);
  for (int step = 0; step <= kCurveSteps; ++step) {
    report.curve.push_back(
        faq_metrics::triggering(outcomes, static_cast<float>(step) / kCurveSteps));
  }
  return report;
}

inline FaqReport evaluate(Faq& faq, const FaqData& test, const Progress& progress = {},
                          const Cancellation* cancellation = nullptr) {
  const FaqData& known = faq.model().data();
  const EntryFinder finder(known);
  std::vector<std::string_view> questions(test.out_of_scope.begin(), test.out_of_scope.end());
  std::vector<FaqOutcome> outcomes(questions.size());
  std::vector<std::string> unknown_labels;
  for (const FaqEntry& entry : test.entries) {
    if (entry.follow_up_only) continue;
    const std::optional<std::size_t> index = finder.find(entry);
    if (!index && !entry.questions.empty()) unknown_labels.push_back(entry.label);
    questions.insert(questions.end(), entry.questions.begin(), entry.questions.end());
    outcomes.resize(questions.size(), {index ? &known.entries[*index] : nullptr, {}});
  }
  in_steps("answering", questions.size(), progress, [&](std::size_t first, std::size_t count) {
    for (FaqAnswer& answer : faq.ask(std::span(questions).subspan(first, count), cancellation))
      outcomes[first++].answer = std::move(answer);
  });
  FaqReport report = summarise(outcomes, faq.model().threshold());
  report.unknown_labels = std::move(unknown_labels);
  return report;
}

}  // namespace askwell
