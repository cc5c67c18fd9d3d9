#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace askwell {

/// The label of examples that no entry should answer.
inline constexpr std::string_view kOutOfScope = "out_of_scope";

/// A suggested next question.
struct FollowUp {
  std::string text;
  std::string label;  ///< The entry that it leads to. Empty if that entry is not known.

  bool operator==(const FollowUp&) const = default;
};

/// Saved models hold the numbers of these values.
enum class LabelSource {
  given,
  local,           ///< A row id or a category, which means nothing outside its own file.
  first_question,  ///< The data had no label.
};

struct FaqEntry {
  std::string label;     ///< Unique, and never empty.
  std::string answer{};  ///< Empty if the data has only labels.
  std::vector<std::string> questions{};
  std::vector<std::pair<std::string, std::string>> metadata{};
  std::vector<FollowUp> follow_ups{};
  LabelSource label_source = LabelSource::given;
  /// Reached only as a follow-up: it is stored, but is never the answer to a question.
  bool follow_up_only = false;

  bool operator==(const FaqEntry&) const = default;
};

struct FaqData {
  std::vector<FaqEntry> entries;
  std::vector<std::string> out_of_scope{};

  bool operator==(const FaqData&) const = default;
};

}  // namespace askwell
