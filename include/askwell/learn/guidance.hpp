#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <numbers>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <vector>

#include "askwell/eval/type_scores.hpp"
#include "askwell/support/limits.hpp"
#include "askwell/support/random.hpp"

namespace askwell {

/// Favours a type that few have asked, and that the model answers badly. All are from 0 to 1.
inline double type_weight(double share, SpanScore dev) {
  constexpr double kContrast = 3;
  return 1 +
         (kContrast - 1) / (std::numbers::e - 1) * std::exp(3 - share - dev.f1 - dev.exact_match);
}

struct Task {
  std::uint64_t passage = 0;
  QuestionType type = QuestionType::what;
};

/// Chooses what people should ask about next. Any thread may call it.
class Guidance {
 public:
  explicit Guidance(std::uint64_t seed = 0) : random_(seed, 0) {}

  /// The ids are the host's own. Leave out the passages of dev and test.
  void add_passage(std::uint64_t id) {
    const std::scoped_lock lock(mutex_);
    if (!places_.contains(id)) place(id, 0);
  }

  void remove_passage(std::uint64_t id) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = places_.find(id); found != places_.end()) {
      vacate(found->second);
      places_.erase(found);
    }
  }

  /// For a passage that it does not have, only the type is counted.
  void count_annotations(std::uint64_t passage, QuestionType type, std::size_t count = 1) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = places_.find(passage); found != places_.end() && count != 0) {
      const Place old = found->second;
      place(passage, old.annotations + count);
      vacate(old);
    }
    annotations_.at(static_cast<std::size_t>(type)) += count;
  }

  /// From dev only, so that test steers nothing. Until then both scores count as 0.
  void set_dev_score(QuestionType type, SpanScore score) {
    check_range("exact match", score.exact_match, 0, 1);
    check_range("F1", score.f1, 0, 1);
    const std::scoped_lock lock(mutex_);
    dev_.at(static_cast<std::size_t>(type)) = score;
  }

  void set_dev_scores(const TypeScores& dev) {
    for (std::size_t type = 0; type < dev.by_type.size(); ++type) {
      set_dev_score(static_cast<QuestionType>(type),
                    {dev.by_type[type].exact_match() / 100, dev.by_type[type].f1() / 100});
    }
  }

  [[nodiscard]] std::array<double, kQuestionWords> weights() const {
    const std::scoped_lock lock(mutex_);
    return current_weights();
  }

  [[nodiscard]] bool has_passage(std::uint64_t id) const {
    const std::scoped_lock lock(mutex_);
    return places_.contains(id);
  }

  [[nodiscard]] std::size_t passages() const {
    const std::scoped_lock lock(mutex_);
    return places_.size();
  }

  /// Uniform over the least annotated passages. `skip` is drawn only if there is no other.
  [[nodiscard]] std::optional<Task> next(std::optional<std::uint64_t> skip = {}) {
    const std::scoped_lock lock(mutex_);
    if (places_.empty()) return std::nullopt;
    if (places_.size() == 1) skip.reset();
    auto least = by_annotations_.begin();
    if (least->second.size() == 1 && least->second.front() == skip) ++least;
    Task task;
    do {
      task.passage = least->second[random_.below(least->second.size())];
    } while (task.passage == skip);

    const std::array<double, kQuestionWords> each = current_weights();
    double left = random_.unit() * std::accumulate(each.begin(), each.end(), 0.0);
    std::size_t type = 0;
    while (type + 1 < kQuestionWords && (left -= each[type]) >= 0) ++type;
    task.type = static_cast<QuestionType>(type);
    return task;
  }

 private:
  struct Place {
    std::size_t annotations;
    std::size_t index;  ///< Among the passages with as many.
  };

  void place(std::uint64_t id, std::size_t annotations) {
    std::vector<std::uint64_t>& equals = by_annotations_[annotations];
    const std::size_t index = equals.size();
    try {
      equals.push_back(id);
      places_[id] = {annotations, index};
    } catch (...) {
      equals.resize(index);
      if (equals.empty()) by_annotations_.erase(annotations);
      throw;
    }
  }

  void vacate(Place old) {
    const auto found = by_annotations_.find(old.annotations);
    std::vector<std::uint64_t>& equals = found->second;
    if (old.index + 1 != equals.size()) places_[equals[old.index] = equals.back()] = old;
    equals.pop_back();
    if (equals.empty()) by_annotations_.erase(found);
  }

  [[nodiscard]] std::array<double, kQuestionWords> current_weights() const {
    const double total =
        std::max(std::accumulate(annotations_.begin(), annotations_.end(), 0.0), 1.0);
    std::array<double, kQuestionWords> each{};
    for (std::size_t type = 0; type < kQuestionWords; ++type)
      each[type] = type_weight(static_cast<double>(annotations_[type]) / total, dev_[type]);
    return each;
  }

  mutable std::mutex mutex_;
  Random random_;
  std::map<std::size_t, std::vector<std::uint64_t>> by_annotations_;
  std::unordered_map<std::uint64_t, Place> places_;
  std::array<std::size_t, kQuestionWords + 1> annotations_{};
  std::array<SpanScore, kQuestionWords + 1> dev_{};
};

}  // namespace askwell
