// Usage: review_replay POOL TEST THREADS STOP_ACCURACY (ORDER SEED BATCH)...
// Reveals POOL's labels in batches, in the order "queue" or "random", and retrains after each until
// the accuracy on TEST reaches STOP_ACCURACY. Prints one JSON object for each batch.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "askwell/faq/training.hpp"
#include "askwell/learn/review.hpp"
#include "labelled_questions.hpp"
#include "learn/question_cache.hpp"

namespace {

using namespace askwell;
using bench::LabelledQuestion;

/// Keeps the test questions' embeddings from one model to the next.
class Examiner {
 public:
  explicit Examiner(std::vector<LabelledQuestion> test) : test_(std::move(test)) {}

  /// Unlike in `evaluate`, a question of an intent that has not been found yet counts as wrong.
  double accuracy(const FaqModel& model, const FaqResources& resources) {
    std::vector<std::string_view> texts;
    for (const LabelledQuestion& question : test_) texts.emplace_back(question.text);
    const auto answered = cache_.refresh(&model, texts, resources);
    double correct = 0;
    for (std::size_t i = 0; i < test_.size(); ++i)
      correct += answered[i]->answer.value().candidates[0].entry->label == test_[i].label ? 1 : 0;
    return 100 * correct / static_cast<double>(test_.size());
  }

 private:
  std::vector<LabelledQuestion> test_;
  learn::QuestionCache cache_;
};

struct Effort {
  std::size_t decisions = 0;
  std::size_t questions = 0;
  std::size_t mislabelled = 0;  ///< Members of a group whose own label is another.
  std::size_t sure = 0;         ///< Decisions on a question that did not need review.
};

class Replay {
 public:
  Replay(std::vector<LabelledQuestion> pool, std::uint64_t seed)
      : hidden_(std::move(pool)), seed_(seed) {
    faq::Random(seed).shuffle(hidden_);
  }

  [[nodiscard]] std::vector<ReviewGroup> from_queue(ReviewQueue& queue, std::size_t count) const {
    std::vector<LiveQuestion> waiting;
    for (const LabelledQuestion& question : hidden_) waiting.push_back({question.text});
    return queue.next(model_ ? &*model_ : nullptr, waiting, count);
  }

  [[nodiscard]] std::vector<ReviewGroup> at_random(std::size_t count) const {
    std::vector<ReviewGroup> groups;
    for (std::size_t i = 0; i < std::min(count, hidden_.size()); ++i) groups.push_back({{i}, {}});
    return groups;
  }

  /// Gives each group its representative's true label, and retrains.
  const FaqModel& learn(const std::vector<ReviewGroup>& groups, const FaqResources& resources) {
    for (const ReviewGroup& group : groups) {
      FaqEntry& entry = entry_for(hidden_[group.questions.front()].label);
      ++effort_.decisions;
      effort_.sure += group.answer && !needs_review(*group.answer) ? 1 : 0;
      for (const std::size_t index : group.questions) {
        ++effort_.questions;
        effort_.mislabelled += hidden_[index].label != entry.label ? 1 : 0;
        entry.questions.push_back(std::exchange(hidden_[index].text, {}));
      }
    }
    std::erase_if(hidden_, [](const LabelledQuestion& question) { return question.text.empty(); });
    return model_.emplace(model_ ? update_faq(*model_, data_, resources)
                                 : train_faq(data_, {.seed = seed_}, resources));
  }

  [[nodiscard]] bool exhausted() const { return hidden_.empty(); }
  [[nodiscard]] const Effort& effort() const { return effort_; }

 private:
  FaqEntry& entry_for(const std::string& label) {
    const auto found = std::ranges::find(data_.entries, label, &FaqEntry::label);
    return found != data_.entries.end() ? *found : data_.entries.emplace_back(FaqEntry{label});
  }

  std::vector<LabelledQuestion> hidden_;
  std::uint64_t seed_;
  FaqData data_;
  std::optional<FaqModel> model_;
  Effort effort_;
};

void run(const std::vector<std::string>& arguments) {
  const std::vector<LabelledQuestion> pool = bench::read_labelled(arguments[1]);
  Examiner examiner(bench::read_labelled(arguments[2]));
  const FaqResources resources{.session = {std::stoul(arguments[3])}};
  const double stop_accuracy = std::stod(arguments[4]);
  ReviewQueue queue(resources);  // One for all runs, so that the pool is embedded once.
  for (std::size_t i = 5; i < arguments.size(); i += 3) {
    const std::string& order = arguments[i];
    if (order != "queue" && order != "random")
      fail(ErrorCode::invalid_argument, "no such order: {}", order);
    const std::uint64_t seed = std::stoul(arguments[i + 1]);
    const std::size_t batch = std::max(std::stoul(arguments[i + 2]), 1UL);
    Replay replay(pool, seed);
    for (double accuracy = 0; accuracy < stop_accuracy && !replay.exhausted();) {
      const FaqModel& model = replay.learn(
          order == "queue" ? replay.from_queue(queue, batch) : replay.at_random(batch), resources);
      accuracy = examiner.accuracy(model, resources);
      const Effort& effort = replay.effort();
      fmt::print(R"({{"order": "{}", "seed": {}, "decisions": {}, "questions": {}, )"
                 R"("mislabelled": {}, "sure": {}, "entries": {}, "accuracy": {:.3f}}})"
                 "\n",
                 order, seed, effort.decisions, effort.questions, effort.mislabelled, effort.sure,
                 model.data().entries.size(), accuracy);
      std::fflush(stdout);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 8 || (argc - 5) % 3 != 0) return 2;
  try {
    run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
