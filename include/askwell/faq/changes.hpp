#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "askwell/faq/data.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell {

/// Finds the entry of a FAQ that an entry from another file stands for.
class EntryFinder {
 public:
  explicit EntryFinder(const FaqData& data) {
    for (std::size_t i = 0; i < data.entries.size(); ++i) {
      by_label_.emplace(data.entries[i].label, i);
      if (!data.entries[i].answer.empty()) by_answer_.emplace(data.entries[i].answer, i);
    }
  }

  /// A file without labels names each entry by its first question, so there the answer decides.
  [[nodiscard]] const std::size_t* find(const FaqEntry& entry) const {
    const bool unlabelled = !entry.questions.empty() && entry.label == entry.questions.front();
    const auto label = by_label_.find(entry.label);
    const auto answer = by_answer_.find(entry.answer);
    if (answer != by_answer_.end() && (unlabelled || entry.label == entry.answer))
      return &answer->second;
    return label != by_label_.end() ? &label->second : nullptr;
  }

 private:
  std::unordered_map<std::string, std::size_t> by_label_;
  std::unordered_map<std::string, std::size_t> by_answer_;
};

/// `data` without the entries labelled in `remove`, and then with `changes`. A known entry gains
/// their wordings and takes their answer, metadata and follow-ups, where they give any. A wording
/// in `changes` leaves whichever entry had it, so a correction is one row.
inline FaqData changed(FaqData data, const FaqData& changes,
                       std::span<const std::string> remove = {}) {
  for (const std::string& label : remove) {
    if (std::erase_if(data.entries, [&](const FaqEntry& entry) { return entry.label == label; }) ==
        0) {
      fail(ErrorCode::not_found, "the FAQ has no entry labelled '{}'", label);
    }
  }

  std::unordered_set<std::string> moved;
  for (const std::string& question : changes.out_of_scope) moved.insert(ascii_lower(question));
  for (const FaqEntry& entry : changes.entries) {
    for (const std::string& question : entry.questions) moved.insert(ascii_lower(question));
  }
  const auto has_moved = [&](const std::string& question) {
    return moved.contains(ascii_lower(question));
  };
  std::erase_if(data.out_of_scope, has_moved);
  for (FaqEntry& entry : data.entries) std::erase_if(entry.questions, has_moved);

  const EntryFinder finder(data);
  for (const FaqEntry& change : changes.entries) {
    const std::size_t* index = finder.find(change);
    if (index == nullptr) {
      data.entries.push_back(change);
      continue;
    }
    FaqEntry& entry = data.entries[*index];
    entry.questions.insert(entry.questions.end(), change.questions.begin(), change.questions.end());
    if (!change.answer.empty() && change.answer != entry.label) entry.answer = change.answer;
    if (!change.metadata.empty()) entry.metadata = change.metadata;
    if (!change.follow_ups.empty()) entry.follow_ups = change.follow_ups;
  }
  data.out_of_scope.insert(data.out_of_scope.end(), changes.out_of_scope.begin(),
                           changes.out_of_scope.end());

  std::unordered_set<std::string_view> labels;
  for (const FaqEntry& entry : data.entries) labels.insert(entry.label);
  for (FaqEntry& entry : data.entries) {
    for (FollowUp& follow_up : entry.follow_ups) {
      if (!labels.contains(follow_up.label)) follow_up.label.clear();
    }
  }
  return data;
}

}  // namespace askwell
