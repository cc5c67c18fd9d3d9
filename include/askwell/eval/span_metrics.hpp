#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/eval/mean.hpp"
#include "askwell/text/characters.hpp"

namespace askwell {

/// SQuAD's normalisation: lower case, without ASCII punctuation, "a", "an" and "the".
inline std::vector<std::string> scoring_words(std::string_view text) {
  std::vector<std::string> words(1);
  std::string run;  // Letters and digits. An article is a whole run, even beside a dash or a quote.
  const auto end_word = [&] {
    if (!words.back().empty()) words.emplace_back();
  };
  const auto end_run = [&] {
    if (run == "a" || run == "an" || run == "the") {
      end_word();
    } else {
      words.back() += run;
    }
    run.clear();
  };
  for (std::size_t position = 0; position < text.size();) {
    const char32_t character = next_character(text, position);
    const characters::Kind kind = characters::kind(character);
    if (character < 0x80 && kind == characters::Kind::punctuation) continue;
    const auto category = properties(character).category;
    const bool alphanumeric =
        (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
        (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO);
    if (!alphanumeric) end_run();
    if (kind == characters::Kind::space || characters::is_spacing_control(character)) {
      end_word();
    } else {
      append_character(alphanumeric ? run : words.back(), lower(character));
    }
  }
  end_run();
  if (words.back().empty()) words.pop_back();
  return words;
}

/// F1 over multisets of words. Two empty answers agree.
inline double word_f1(std::vector<std::string> a, std::vector<std::string> b) {
  if (a.empty() || b.empty()) return a == b ? 1 : 0;
  std::sort(a.begin(), a.end());
  std::sort(b.begin(), b.end());
  std::vector<std::string> shared;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(shared));
  if (shared.empty()) return 0;
  // The official scorers' steps, as their rounding decides ties with the human score.
  const double precision = static_cast<double>(shared.size()) / static_cast<double>(a.size());
  const double recall = static_cast<double>(shared.size()) / static_cast<double>(b.size());
  return 2 * precision * recall / (precision + recall);
}

/// Both are from 0 to 1.
struct SpanScore {
  double exact_match = 0;
  double f1 = 0;
};

/// SQuAD's scores, each the best over the references. An empty prediction is "no answer", which is
/// right only if there are no references.
inline SpanScore span_score(std::string_view prediction,
                            const std::vector<std::string>& references) {
  const std::vector<std::string> predicted = scoring_words(prediction);
  std::vector<std::vector<std::string>> wanted(references.size());
  std::transform(references.begin(), references.end(), wanted.begin(), scoring_words);
  std::erase(wanted, std::vector<std::string>{});
  if (wanted.empty()) wanted.emplace_back();
  SpanScore best;
  for (const auto& reference : wanted) {
    best.f1 = std::max(best.f1, word_f1(predicted, reference));
    if (predicted == reference) best.exact_match = 1;
  }
  return best;
}

/// Exact match and F1 over many questions.
class SpanScores {
 public:
  void add(SpanScore score) {
    exact_.add(score.exact_match);
    f1_.add(score.f1);
  }
  void add(std::string_view prediction, const std::vector<std::string>& references) {
    add(span_score(prediction, references));
  }

  [[nodiscard]] std::size_t questions() const { return f1_.count(); }
  /// Both are percentages.
  [[nodiscard]] double exact_match() const { return exact_.percent(); }
  [[nodiscard]] double f1() const { return f1_.percent(); }

 private:
  Mean exact_;
  Mean f1_;
};

}  // namespace askwell
