#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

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
  return 2.0 * static_cast<double>(shared.size()) / static_cast<double>(a.size() + b.size());
}

/// Exact match and F1, each the best over a question's references.
class SpanScores {
 public:
  /// An empty prediction is "no answer", which is right only if there are no references.
  void add(std::string_view prediction, const std::vector<std::string>& references) {
    const std::vector<std::string> predicted = scoring_words(prediction);
    std::vector<std::vector<std::string>> wanted(references.size());
    std::transform(references.begin(), references.end(), wanted.begin(), scoring_words);
    std::erase(wanted, std::vector<std::string>{});
    if (wanted.empty()) wanted.emplace_back();
    double best = 0;
    for (const auto& reference : wanted) best = std::max(best, word_f1(predicted, reference));
    ++questions_;
    exact_ += std::find(wanted.begin(), wanted.end(), predicted) != wanted.end() ? 1 : 0;
    f1_ += best;
  }

  [[nodiscard]] std::size_t questions() const { return questions_; }
  /// Both are percentages.
  [[nodiscard]] double exact_match() const { return percent(exact_); }
  [[nodiscard]] double f1() const { return percent(f1_); }

 private:
  [[nodiscard]] double percent(double sum) const {
    return questions_ == 0 ? 0 : 100 * sum / static_cast<double>(questions_);
  }

  std::size_t questions_ = 0;
  double exact_ = 0;
  double f1_ = 0;
};

}  // namespace askwell
