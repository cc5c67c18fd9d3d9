#include "askwell/learn/review.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "askwell/support/hash.hpp"
#include "askwell/text/sentence.hpp"
#include "learn/coverage.hpp"
#include "learn/likeness.hpp"
#include "learn/question_cache.hpp"

namespace askwell {
namespace learn {
namespace {

using faq::Row;

constexpr float kSureConfidence = 0.7F;
/// Only this many questions are compared pair by pair, which keeps the cost linear.
constexpr std::size_t kShortlistSize = 4096;

/// The waiting questions, with those that differ only in case or outer spaces as one.
struct DistinctQuestions {
  DistinctQuestions(std::span<const LiveQuestion> waiting, const Limits& limits) {
    std::unordered_map<std::string, std::size_t> rows;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      check_question(waiting[i].text, limits, fmt::format("question {}", i + 1));
      const auto [found, added] = rows.emplace(ascii_lower(trim(waiting[i].text)), texts.size());
      if (added) {
        texts.emplace_back(waiting[i].text);
        copies.emplace_back();
        times.push_back(0);
      }
      copies[found->second].push_back(i);
      times[found->second] += static_cast<float>(std::max<std::size_t>(waiting[i].times, 1));
    }
  }

  std::vector<std::string_view> texts;
  std::vector<std::vector<std::size_t>> copies;  ///< Indexes into the waiting questions.
  std::vector<float> times;
};

/// How much a label for this question would teach, above 0 and up to 1.
float doubt_of(const std::optional<FaqAnswer>& answer) {
  if (!answer) return 1;
  return std::max(1 - answer->confidence, 1e-3F);
}

struct Shortlist {
  std::vector<Row> rows;
  faq::RowVector weights;
};

class GroupPicker {
 public:
  GroupPicker(const FaqModel* model, const DistinctQuestions& distinct,
              std::vector<const CachedQuestion*> questions, const Cancellation* cancellation)
      : model_(model),
        distinct_(distinct),
        questions_(std::move(questions)),
        cancellation_(cancellation),
        ungrouped_(questions_.size()) {
    std::iota(ungrouped_.begin(), ungrouped_.end(), 0);
  }

  std::vector<ReviewGroup> pick(std::size_t count) {
    std::vector<ReviewGroup> groups;
    while (groups.size() < count && !ungrouped_.empty()) {
      const Shortlist shortlist = draw_shortlist(most_urgent());
      Likeness likeness(questions_, shortlist.rows);
      Coverage coverage(likeness.shares(), shortlist.weights,
                        model_ != nullptr ? likeness.shares_with(model_->trained())
                                          : faq::RowVector::Zero(shortlist.weights.size()));
      while (groups.size() < count) {
        throw_if_cancelled(cancellation_);
        const std::optional<faq::Index> best = coverage.take_best();
        if (!best) break;
        if (!std::ranges::binary_search(ungrouped_, shortlist.rows[*best])) continue;
        coverage.cover_with(*best);
        groups.push_back(take_group(shortlist.rows[*best], likeness));
      }
    }
    return groups;
  }

 private:
  /// The ungrouped questions that need review, or all of them if none does.
  [[nodiscard]] std::vector<Row> most_urgent() const {
    std::vector<Row> rows = ungrouped_;
    std::erase_if(rows, [&](Row row) {
      const std::optional<FaqAnswer>& answer = questions_[row]->answer;
      return answer && !needs_review(*answer);
    });
    return rows.empty() ? ungrouped_ : rows;
  }

  [[nodiscard]] float weight(Row row) const {
    return distinct_.times[row] * doubt_of(questions_[row]->answer);
  }

  /// Priority sampling: heavy questions are all kept, and light ones stand for those left out.
  /// A text's hash is its random number, so the list changes little as questions come and go.
  [[nodiscard]] Shortlist draw_shortlist(const std::vector<Row>& rows) const {
    std::vector<std::pair<float, Row>> ranked;
    for (const Row row : rows) {
      const float chance = 1 - faq::Random(hash_bytes(questions_[row]->text)).uniform();
      ranked.emplace_back(weight(row) / chance, row);
    }
    std::ranges::sort(ranked, std::greater());
    const std::size_t size = std::min(ranked.size(), kShortlistSize);
    const float least = size < ranked.size() ? ranked[size].first : 0;
    Shortlist shortlist{{}, faq::RowVector(size)};
    for (std::size_t i = 0; i < size; ++i) {
      shortlist.rows.push_back(ranked[i].second);
      shortlist.weights[i] = std::max(weight(ranked[i].second), least);
    }
    return shortlist;
  }

  ReviewGroup take_group(Row representative, Likeness& likeness) {
    std::erase(ungrouped_, representative);
    const std::vector<Row> duplicates = likeness.near_duplicates(representative, ungrouped_);
    std::erase_if(ungrouped_, [&](Row row) { return std::ranges::binary_search(duplicates, row); });
    ReviewGroup group{distinct_.copies[representative], questions_[representative]->answer};
    for (const Row row : duplicates)
      std::ranges::copy(distinct_.copies[row], std::back_inserter(group.questions));
    return group;
  }

  const FaqModel* model_;
  const DistinctQuestions& distinct_;
  std::vector<const CachedQuestion*> questions_;
  const Cancellation* cancellation_;
  std::vector<Row> ungrouped_;  ///< Sorted.
};

}  // namespace
}  // namespace learn

bool needs_review(const FaqAnswer& answer) {
  return answer.reason != FaqReason::answered || answer.tied ||
         answer.confidence < learn::kSureConfidence;
}

ReviewQueue::ReviewQueue(FaqResources resources)
    : resources_(std::move(resources)), cache_(std::make_unique<learn::QuestionCache>()) {}
ReviewQueue::ReviewQueue(ReviewQueue&&) noexcept = default;
ReviewQueue& ReviewQueue::operator=(ReviewQueue&&) noexcept = default;
ReviewQueue::~ReviewQueue() = default;

std::vector<ReviewGroup> ReviewQueue::next(const FaqModel* faq,
                                           std::span<const LiveQuestion> waiting,
                                           std::size_t count) {
  const learn::DistinctQuestions distinct(waiting, resources_.limits);
  return learn::GroupPicker(faq, distinct, cache_->refresh(faq, distinct.texts, resources_),
                            resources_.cancellation)
      .pick(count);
}

}  // namespace askwell
