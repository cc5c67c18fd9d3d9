#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "askwell/faq/faq.hpp"
#include "faq/matrix.hpp"

namespace askwell::learn {

struct CachedQuestion {
  std::string_view text;
  faq::RowVector embedding;         ///< Empty under a lexical FAQ.
  std::optional<FaqAnswer> answer;  ///< Absent with no FAQ.
};

/// A row for each question.
faq::Matrix stack_embeddings(std::span<const CachedQuestion* const> questions);

/// The embeddings of some questions, which outlast retraining, and a FAQ's answers to them.
class QuestionCache {
 public:
  /// Gives one item for each text, valid until the next call, and forgets all other texts.
  /// With no FAQ it embeds with the default encoder.
  std::vector<const CachedQuestion*> refresh(const FaqModel* model,
                                             std::span<const std::string_view> texts,
                                             const FaqResources& resources);

 private:
  std::vector<const CachedQuestion*> keep_only(std::span<const std::string_view> texts);
  void load_default_encoder(const FaqResources& resources);
  void embed(Vectoriser vectoriser, const std::shared_ptr<const Model>& encoder,
             const faq::Matrix& centre, const FaqResources& resources);
  void answer(const FaqModel* model, const FaqResources& resources);

  std::unordered_map<std::string, CachedQuestion> questions_;
  /// The embeddings' centre. It is itself a mean of embeddings, so it tells encoders apart.
  faq::Matrix centre_;
  std::optional<FaqModel> answered_by_;
  std::shared_ptr<const Model> default_encoder_;
  faq::Matrix default_centre_;
};

}  // namespace askwell::learn
