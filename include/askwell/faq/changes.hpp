#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "askwell/faq/data.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell {

/// Finds the entry of a FAQ that an entry from another file stands for. Only a given label is
/// trusted across files. Without one it takes the same answer, or else the same wordings.
class EntryFinder {
 public:
  explicit EntryFinder(const FaqData& data) {
    for (std::size_t i = 0; i < data.entries.size(); ++i) {
      const FaqEntry& entry = data.entries[i];
      by_label_.emplace(entry.label, i);
      if (!entry.answer.empty()) by_answer_.emplace(entry.answer, i);
      wordings_.push_back(folded(entry.questions));
      for (const std::string& wording : wordings_.back()) by_wording_.emplace(wording, i);
    }
  }

  [[nodiscard]] std::optional<std::size_t> find(const FaqEntry& entry) const {
    const std::optional<std::size_t> labelled = look_up(by_label_, entry.label);
    // A table without a header gives its short answers as labels too.
    if (entry.label_source == LabelSource::given && (labelled || entry.label != entry.answer))
      return labelled;

    const Wordings own = folded(entry.questions);
    const auto is_own = [&](const std::string& wording) { return own.contains(wording); };
    if (entry.label_source == LabelSource::local && labelled &&
        std::ranges::any_of(wordings_[*labelled], is_own))
      return labelled;
    if (const std::optional<std::size_t> answered = look_up(by_answer_, entry.answer))
      return answered;
    // Unrelated questions may share an answer such as "Yes", so one wording cannot speak for all.
    const std::optional<std::size_t> worded =
        entry.questions.empty() ? std::nullopt
                                : look_up(by_wording_, ascii_lower(entry.questions.front()));
    return worded && std::ranges::all_of(wordings_[*worded], is_own) ? worded : std::nullopt;
  }

 private:
  using Index = std::unordered_map<std::string, std::size_t>;
  using Wordings = std::unordered_set<std::string>;

  static Wordings folded(const std::vector<std::string>& questions) {
    Wordings wordings;
    for (const std::string& question : questions) wordings.insert(ascii_lower(question));
    return wordings;
  }

  static std::optional<std::size_t> look_up(const Index& index, const std::string& key) {
    const auto found = index.find(key);
    return found != index.end() ? std::optional(found->second) : std::nullopt;
  }

  Index by_label_;
  Index by_answer_;
  Index by_wording_;
  std::vector<Wordings> wordings_;
};

/// `data` without what `remove` names, and then with `changes`.
///
/// A name in `remove` is an entry's label or answer, or else one wording. A known entry gains the
/// wordings in `changes`, and takes their answer, metadata and follow-ups where they give any. Each
/// of those wordings leaves whichever entry had it, so a correction is one row. An entry that loses
/// its last wording goes too, lest its old answer be served.
FaqData changed(FaqData data, const FaqData& changes, std::span<const std::string> remove = {});

/// The labels of the entries that differ between two versions of a FAQ.
struct FaqDifferences {
  std::vector<std::string> added;
  std::vector<std::string> changed;
  std::vector<std::string> removed;
};
FaqDifferences differences(const FaqData& before, const FaqData& after);

}  // namespace askwell
