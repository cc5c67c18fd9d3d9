#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/support/names.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell {

enum class QuestionType { what, where, when, who, why, how, other };
inline constexpr Names<QuestionType, 7> kQuestionTypeNames{
    "question type", {"what", "where", "when", "who", "why", "how", "other"}};
/// All but `other`.
inline constexpr std::size_t kQuestionWords = 6;

/// The types of the English question words in `text`, in order.
inline std::vector<QuestionType> question_words(std::string_view text) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
  constexpr auto kOtherForms = std::to_array<std::pair<std::string_view, QuestionType>>(
      {{"which", QuestionType::what}, {"whom", QuestionType::who}, {"whose", QuestionType::who}});
  const std::string lower = ascii_lower(text);
  std::vector<QuestionType> types;
  for (std::size_t end = 0, start = 0;
       (start = lower.find_first_of(kLetters, end)) != std::string::npos;) {
    end = std::min(lower.find_first_not_of(kLetters, start), lower.size());
    std::string_view word = std::string_view(lower).substr(start, end - start);
    if (word.ends_with('s')) word.remove_suffix(1);  // As in "whats".
    for (std::size_t i = 0; i < kQuestionWords; ++i) {
      if (word == kQuestionTypeNames.names[i]) types.push_back(static_cast<QuestionType>(i));
    }
    for (const auto& [form, type] : kOtherForms) {
      if (word == form) types.push_back(type);
    }
  }
  return types;
}

/// The first question word decides.
inline QuestionType question_type(std::string_view question) {
  const std::vector<QuestionType> types = question_words(question);
  return types.empty() ? QuestionType::other : types.front();
}

/// Whether it can pass for that type, as "When it rains, why is it shut?" can for two.
inline bool may_be_of_type(std::string_view question, QuestionType type) {
  const std::vector<QuestionType> types = question_words(question);
  return types.empty() ? type == QuestionType::other : std::ranges::count(types, type) != 0;
}

}  // namespace askwell
