#include "askwell/train/faq_tuning.hpp"

#include <cmath>
#include <numeric>

#include "askwell/model/embedder.hpp"
#include "askwell/support/random.hpp"
#include "faq/tuner.hpp"
#include "train/parameters.hpp"

namespace askwell {
namespace train {
namespace {

constexpr std::size_t kRank = 16;
constexpr double kLearningRate = 1e-3;
constexpr double kTemperature = 0.1;
constexpr double kDropout = 0.1;
constexpr std::size_t kTextsInStep = 96;
constexpr std::size_t kTextsOfGroup = 3;
/// A question is known by its start, and one long text would take a whole step's time.
constexpr std::size_t kMaxTokens = 64;

/// Deals a pack in a new order each time round, so that every card is dealt equally often.
class Dealer {
 public:
  explicit Dealer(std::size_t cards) : pack_(cards), next_(cards) {
    std::iota(pack_.begin(), pack_.end(), 0);
  }

  /// Up to `count` different cards.
  std::span<const std::size_t> deal(std::size_t count, Random& random) {
    count = std::min(count, pack_.size());
    if (next_ + count > pack_.size()) {
      random.shuffle(pack_);
      next_ = 0;
    }
    return std::span(pack_).subspan(std::exchange(next_, next_ + count), count);
  }

 private:
  std::vector<std::size_t> pack_;
  std::size_t next_;
};

class ContrastiveTuner final : public faq::Tuner {
 public:
  ContrastiveTuner(const FaqTuning& tuning, std::uint64_t seed, const FaqResources& resources)
      : tuning_(tuning), seed_(seed), random_(seed, 2), resources_(resources) {}

  void start(const std::shared_ptr<const Model>& encoder, Pooling pooling,
             std::size_t texts) override {
    encoder_ = encoder;
    pooling_ = pooling;
    steps_ = tuning_.steps != 0 ? tuning_.steps
                                : std::clamp<std::size_t>(3 * texts / kTextsInStep, 60, 300);
    if (files_.emplace(encoder->files()).has_adapter())
      fail(ErrorCode::unsupported, "{} is itself an adapter, and cannot be tuned", encoder->name());
    const StartingModel& model = model_.emplace(*files_);
    const double rate = tuning_.learning_rate != 0 ? tuning_.learning_rate : kLearningRate;
    const Parameters parameters = adapter_parameters(model, kRank, rate, seed_);
    network_ = make_network(model, parameters, uses_cuda(tuning_.device), resources_.session,
                            encoder->precision(), kDropout);
  }

  Adapter tune(std::span<const Group> groups, double until) override {
    std::vector<Dealer> texts;
    texts.reserve(groups.size());
    for (const Group& group : groups) texts.emplace_back(group.size());
    Dealer chosen(groups.size());
    for (; static_cast<double>(step_) < until * static_cast<double>(steps_); ++step_) {
      throw_if_cancelled(resources_.cancellation);
      if (resources_.progress) resources_.progress("tuning", step_, steps_);
      Batch batch;
      std::vector<std::size_t> group_of;
      for (const std::size_t group : chosen.deal(kTextsInStep / kTextsOfGroup, random_)) {
        for (const std::size_t text : texts[group].deal(kTextsOfGroup, random_)) {
          write_text(*encoder_, groups[group][text], kMaxTokens, tokens_, batch);
          group_of.push_back(group);
        }
      }
      network_->learn_groups(batch, group_of, pooling_, kTemperature, random_.next());
      network_->update(step_, rate_share(step_, steps_));
    }
    NamedFiles files = adapter_files(model_.value(), network_->state(false));
    return {std::move(files[std::string(kAdapterConfigFile)]),
            std::move(files[std::string(kAdapterWeightsFile)])};
  }

 private:
  FaqTuning tuning_;
  std::uint64_t seed_;
  Random random_;
  const FaqResources& resources_;
  std::shared_ptr<const Model> encoder_;
  Pooling pooling_ = Pooling::mean;
  std::optional<ModelFiles> files_;
  std::optional<StartingModel> model_;
  std::unique_ptr<Network> network_;
  std::vector<Token> tokens_;
  std::size_t steps_ = 0;
  std::size_t step_ = 0;
};

}  // namespace
}  // namespace train

FaqModel train_tuned_faq(FaqData data, const FaqRecipe& recipe, const FaqResources& resources,
                         const FaqTuning& tuning) {
  check_range("the tuning's steps", static_cast<double>(tuning.steps), 0, 1e6);
  check_range("the tuning's learning rate", tuning.learning_rate, 0, 1);
  train::ContrastiveTuner tuner(tuning, recipe.seed, resources);
  return faq::train_with(tuner, std::move(data), recipe, resources);
}

}  // namespace askwell
