#include "askwell/faq/changes.hpp"

namespace askwell {
namespace {

using Texts = std::unordered_set<std::string>;

bool has_wording(const std::vector<std::string>& questions, const std::string& folded) {
  return std::ranges::any_of(
      questions, [&](const std::string& question) { return ascii_lower(question) == folded; });
}

/// Whether it is named after a question that it no longer has.
bool is_misnamed(const FaqEntry& entry) {
  return entry.label_source == LabelSource::first_question && !entry.questions.empty() &&
         std::ranges::none_of(entry.questions, [&](const std::string& question) {
           return entry.label.starts_with(question);
         });
}

/// The steps of `changed`, in order.
class Editor {
 public:
  Editor(FaqData data, const FaqData& changes) : data_(std::move(data)), changes_(changes) {}

  void remove(const std::string& name) {
    const auto labelled = [&](const FaqEntry& entry) {
      return entry.label == name && entry.label_source != LabelSource::first_question;
    };
    const auto named = [&](const FaqEntry& entry) {
      return entry.label == name || (entry.answer == name && !name.empty());
    };
    if (std::erase_if(data_.entries, labelled) != 0) return;
    const std::string folded = ascii_lower(name);
    if (has_wording(data_.out_of_scope, folded) ||
        std::ranges::any_of(data_.entries, [&](const FaqEntry& entry) {
          return has_wording(entry.questions, folded);
        })) {
      leaving_.insert(folded);
    } else if (std::erase_if(data_.entries, named) == 0) {
      fail(ErrorCode::not_found, "the FAQ has no label, question or answer '{}'", name);
    }
  }

  /// Finds each change's entry, or makes an empty one.
  void match() {
    const EntryFinder finder(data_);
    old_count_ = data_.entries.size();
    for (const FaqEntry& entry : data_.entries) stays_.push_back(entry.questions.empty());
    Texts confirmed;  // An answer that one change keeps is not for another to replace.
    for (const FaqEntry& change : changes_.entries) confirmed.insert(change.answer);
    for (const FaqEntry& change : changes_.entries) {
      std::optional<std::size_t> target = finder.find(change);
      if (target && change.label_source != LabelSource::given) {
        const std::string& answer = data_.entries[*target].answer;
        if (answer != change.answer && confirmed.contains(answer)) target.reset();
      }
      targets_.push_back(target.value_or(data_.entries.size()));
      if (!target)
        data_.entries.push_back(
            {.label = change.label, .answer = change.answer, .label_source = change.label_source});
    }
    stays_.resize(data_.entries.size());
  }

  void merge() {
    for (const std::string& question : changes_.out_of_scope)
      leaving_.insert(ascii_lower(question));
    for (const FaqEntry& change : changes_.entries) {
      for (const std::string& question : change.questions) leaving_.insert(ascii_lower(question));
    }
    const auto leaves = [&](const std::string& question) {
      return leaving_.contains(ascii_lower(question));
    };
    std::erase_if(data_.out_of_scope, leaves);
    for (FaqEntry& entry : data_.entries) std::erase_if(entry.questions, leaves);

    data_.out_of_scope.insert(data_.out_of_scope.end(), changes_.out_of_scope.begin(),
                              changes_.out_of_scope.end());
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const FaqEntry& change = changes_.entries[i];
      FaqEntry& entry = data_.entries[targets_[i]];
      stays_[targets_[i]] = true;
      entry.questions.insert(entry.questions.end(), change.questions.begin(),
                             change.questions.end());
      if (!change.answer.empty() && change.answer != entry.label) entry.answer = change.answer;
      if (!change.metadata.empty()) entry.metadata = change.metadata;
      entry.follow_up_only =
          change.follow_up_only || (entry.follow_up_only && change.questions.empty());
    }
    for (std::size_t i = 0; i < stays_.size(); ++i)
      stays_[i] = stays_[i] || !data_.entries[i].questions.empty();
  }

  /// Makes labels unique and fitting, and keeps follow-ups pointing at the same entries.
  void relabel() {
    Texts taken;
    for (const bool misnamed : {false, true}) {
      for (std::size_t i = 0; i < stays_.size(); ++i) {
        FaqEntry& entry = data_.entries[i];
        if (!stays_[i] || is_misnamed(entry) != misnamed) continue;
        const std::string wanted = misnamed ? entry.questions.front() : entry.label;
        std::string label = wanted;
        for (std::size_t number = 2; !taken.insert(label).second; ++number)
          label = fmt::format("{} ({})", wanted, number);
        if (i < old_count_) renames_[entry.label] = label;
        entry.label = label;
      }
    }
    for (FaqEntry& entry : data_.entries) entry.follow_ups = relinked(entry.follow_ups);
    // The changes' own follow-ups use the changes' labels first.
    for (std::size_t i = 0; i < targets_.size(); ++i)
      renames_[changes_.entries[i].label] = data_.entries[targets_[i]].label;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const std::vector<FollowUp>& given = changes_.entries[i].follow_ups;
      if (!given.empty()) data_.entries[targets_[i]].follow_ups = relinked(given);
    }
  }

  FaqData finish() && {
    FaqData result{{}, std::move(data_.out_of_scope)};
    for (std::size_t i = 0; i < stays_.size(); ++i) {
      if (stays_[i]) result.entries.push_back(std::move(data_.entries[i]));
    }
    return result;
  }

 private:
  [[nodiscard]] std::vector<FollowUp> relinked(std::vector<FollowUp> follow_ups) const {
    for (FollowUp& follow_up : follow_ups) {
      const auto found = renames_.find(follow_up.label);
      follow_up.label = found != renames_.end() ? found->second : "";
    }
    return follow_ups;
  }

  FaqData data_;
  const FaqData& changes_;
  Texts leaving_;  ///< Wordings, in lower case, that their old entries lose.
  std::size_t old_count_ = 0;
  std::vector<std::size_t> targets_;  ///< The entry of each change.
  std::vector<bool> stays_;
  std::unordered_map<std::string, std::string> renames_;
};

}  // namespace

FaqData changed(FaqData data, const FaqData& changes, std::span<const std::string> remove) {
  Editor editor(std::move(data), changes);
  for (const std::string& name : remove) editor.remove(name);
  editor.match();
  editor.merge();
  editor.relabel();
  return std::move(editor).finish();
}

FaqDifferences differences(const FaqData& before, const FaqData& after) {
  std::unordered_map<std::string_view, const FaqEntry*> unmatched;
  for (const FaqEntry& entry : before.entries) unmatched.emplace(entry.label, &entry);
  FaqDifferences found;
  for (const FaqEntry& entry : after.entries) {
    const auto earlier = unmatched.extract(entry.label);
    if (!earlier) {
      found.added.push_back(entry.label);
    } else if (*earlier.mapped() != entry) {
      found.changed.push_back(entry.label);
    }
  }
  for (const FaqEntry& entry : before.entries) {
    if (unmatched.contains(entry.label)) found.removed.push_back(entry.label);
  }
  return found;
}

}  // namespace askwell
