#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>

#include "askwell/faq/data.hpp"
#include "askwell/faq/options.hpp"

namespace askwell {

namespace faq {
struct Trained;
}

struct FaqSummary {
  std::size_t examples = 0;  ///< The distinct wordings, and the answers and labels that help them.
  std::size_t held_out = 0;  ///< The wordings that cross-validation tested. May be 0.
  double held_out_accuracy = 0;  ///< A percentage.
  std::size_t embedded = 0;      ///< The texts that the training or update had to embed.
};

/// A trained FAQ. Immutable and cheap to copy, so threads and sessions share one.
class FaqModel {
 public:
  FaqModel(std::shared_ptr<const faq::Trained> trained, std::shared_ptr<const Model> encoder,
           std::optional<float> threshold)
      : trained_(std::move(trained)), encoder_(std::move(encoder)), threshold_(threshold) {}

  /// Refuses an encoder other than the one that it was trained with.
  static FaqModel load(const std::filesystem::path& path,
                       const EncoderSource& encoder = load_encoder);
  void save(const std::filesystem::path& path) const;

  /// The same model with another threshold, or with the one chosen from the data.
  [[nodiscard]] FaqModel with_threshold(std::optional<float> threshold) const {
    if (threshold) checked_threshold(*threshold);
    return {trained_, encoder_, threshold};
  }

  [[nodiscard]] float threshold() const;
  [[nodiscard]] const FaqData& data() const;
  [[nodiscard]] std::shared_ptr<const FaqData> shared_data() const { return {trained_, &data()}; }
  /// After a search, it holds the hyperparameters that won.
  [[nodiscard]] FaqRecipe recipe() const;
  [[nodiscard]] const FaqSummary& summary() const;
  /// Whether its encoder was tuned to it.
  [[nodiscard]] bool tuned() const;
  /// Null for a lexical vectoriser.
  [[nodiscard]] const std::shared_ptr<const Model>& encoder() const { return encoder_; }
  [[nodiscard]] const faq::Trained& trained() const { return *trained_; }

 private:
  std::shared_ptr<const faq::Trained> trained_;
  std::shared_ptr<const Model> encoder_;
  std::optional<float> threshold_;
};

}  // namespace askwell
