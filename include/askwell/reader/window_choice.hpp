#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "askwell/reader/inputs.hpp"
#include "askwell/text/terms.hpp"

namespace askwell {

/// Ranks a long passage's windows for a question, by BM25 on its words.
class WindowChooser {
 public:
  WindowChooser(TermFinder& terms, const TokenizedPassage& passage) : terms_(&terms) {
    const std::span<const Token> tokens = passage.tokens();
    std::uint32_t token = 0;
    terms.for_each(passage.text(), [&](TermId term, std::size_t start) {
      while (token + 1 < tokens.size() && tokens[token].end <= start) ++token;
      places_[term].push_back(token);
    });
  }

  /// The numbers of the `count` likeliest windows and of the one with the latest answer, in order.
  [[nodiscard]] std::vector<std::size_t> choose(std::string_view question,
                                                std::span<const Turn> history, const Prompt& prompt,
                                                const Windows& windows, std::size_t count) const {
    std::vector<float> scores(windows.size());
    add_scores(question, 1, windows, scores);
    // "And on Sundays?" says little by itself.
    if (!history.empty()) {
      const std::string_view earlier = history.back().question;
      add_scores(earlier.substr(0, valid_utf8_prefix(earlier)), 0.3F, windows, scores);
    }
    std::vector<std::size_t> chosen(windows.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    std::ranges::stable_sort(chosen, std::greater(), [&](std::size_t i) { return scores[i]; });
    chosen.resize(std::min(count, chosen.size()));
    if (!prompt.answers.empty())
      chosen.push_back(windows.judge_of(prompt.answers.front().tokens.end));
    std::ranges::sort(chosen);
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    return chosen;
  }

 private:
  void add_scores(std::string_view text, float weight, const Windows& windows,
                  std::span<float> scores) const {
    std::vector<TermId> terms;
    terms_->for_each(text, [&](TermId term, std::size_t) { terms.push_back(term); });
    std::ranges::sort(terms);
    terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
    std::vector<float> counts(windows.size());
    for (const TermId term : terms) {
      const auto found = places_.find(term);
      if (found == places_.end()) continue;
      // A window can answer only in the part that it judges, so words count most there.
      std::size_t holding = 0;
      for (std::size_t i = 0; i < windows.size(); ++i) {
        const auto within = [&](std::size_t begin, std::size_t end) {
          return static_cast<float>(std::ranges::lower_bound(found->second, end) -
                                    std::ranges::lower_bound(found->second, begin));
        };
        const Window window = windows[i];
        counts[i] =
            (within(window.begin, window.end) + within(window.judged_begin, window.judged_end)) / 2;
        holding += counts[i] > 0 ? 1 : 0;
      }
      const float rarity = weight * bm25::rarity(holding, windows.size());
      for (std::size_t i = 0; i < windows.size(); ++i)
        scores[i] += rarity * bm25::strength(counts[i], 1);
    }
  }

  TermFinder* terms_;
  std::unordered_map<TermId, std::vector<std::uint32_t>>
      places_;  ///< The tokens that each starts in.
};

}  // namespace askwell
