#include "learn/question_cache.hpp"

#include "askwell/model/hub.hpp"
#include "faq/answering.hpp"
#include "faq/background.hpp"
#include "faq/trained.hpp"

namespace askwell::learn {
namespace {

/// Enough for a reviewer to find the right entry among them nearly always.
constexpr std::size_t kReviewCandidates = 5;

std::vector<std::string_view> texts_of(std::span<const CachedQuestion* const> questions) {
  std::vector<std::string_view> texts;
  for (const CachedQuestion* question : questions) texts.push_back(question->text);
  return texts;
}

}  // namespace

faq::Matrix stack_embeddings(std::span<const CachedQuestion* const> questions) {
  faq::Matrix rows(std::ssize(questions), questions.empty() ? 0 : questions[0]->embedding.size());
  for (faq::Index row = 0; row < rows.rows(); ++row) rows.row(row) = questions[row]->embedding;
  return rows;
}

std::vector<const CachedQuestion*> QuestionCache::refresh(const FaqModel* model,
                                                          std::span<const std::string_view> texts,
                                                          const FaqResources& resources) {
  std::vector<const CachedQuestion*> questions = keep_only(texts);
  if (questions.empty()) return questions;
  if (model != nullptr) {
    default_encoder_ = nullptr;
    embed(model->recipe().vectoriser, model->encoder(), model->trained().vectors.space.centre,
          resources);
  } else {
    if (!default_encoder_) load_default_encoder(resources);
    embed(Vectoriser::embedding, default_encoder_, default_centre_, resources);
  }
  answer(model, resources);
  return questions;
}

std::vector<const CachedQuestion*> QuestionCache::keep_only(
    std::span<const std::string_view> texts) {
  std::unordered_map<std::string, CachedQuestion> earlier = std::exchange(questions_, {});
  questions_.reserve(texts.size());
  std::vector<const CachedQuestion*> questions;
  for (const std::string_view text : texts) {
    std::string key(text);
    questions_.insert(earlier.extract(key));
    auto& [stored, question] = *questions_.try_emplace(std::move(key)).first;
    question.text = stored;
    questions.push_back(&question);
  }
  return questions;
}

void QuestionCache::load_default_encoder(const FaqResources& resources) {
  std::shared_ptr<const Model> encoder = resources.encoder(std::string(kDefaultFaqEncoder));
  Embedder embedder =
      faq::make_embedder(Vectoriser::embedding, encoder, resources.session, resources.limits)
          .value();
  // The centre that a FAQ would have, so that the embeddings still serve once there is one.
  faq::Corpus background;
  background.texts.assign(faq::unrelated_questions().begin(), faq::unrelated_questions().end());
  background.unrelated.end = static_cast<faq::Row>(background.texts.size());
  std::size_t embedded = 0;
  default_centre_ =
      faq::embed_corpus(background, &embedder, nullptr, resources, embedded).space.centre;
  default_encoder_ = std::move(encoder);
}

void QuestionCache::embed(Vectoriser vectoriser, const std::shared_ptr<const Model>& encoder,
                          const faq::Matrix& centre, const FaqResources& resources) {
  const bool same_encoder =
      centre.size() == centre_.size() && (centre.size() == 0 || centre == centre_);
  std::vector<CachedQuestion*> missing;
  for (auto& [text, question] : questions_) {
    if (!same_encoder) question.embedding.resize(0);
    if (question.embedding.size() != centre.size()) missing.push_back(&question);
  }
  centre_ = centre;
  if (missing.empty()) return;

  Embedder embedder =
      faq::make_embedder(vectoriser, encoder, resources.session, resources.limits).value();
  const faq::VectorSpace space{centre, {}};
  in_steps("embedding", missing.size(), resources.progress,
           [&](std::size_t first, std::size_t count) {
             const std::span step = std::span(missing).subspan(first, count);
             const faq::Matrix rows =
                 space.vectorise(texts_of(step), &embedder, resources.cancellation).dense;
             for (faq::Index row = 0; row < rows.rows(); ++row)
               step[row]->embedding = rows.row(row);
           });
}

void QuestionCache::answer(const FaqModel* model, const FaqResources& resources) {
  const bool same_model = model != nullptr && answered_by_ &&
                          &model->trained() == &answered_by_->trained() &&
                          model->threshold() == answered_by_->threshold();
  std::vector<CachedQuestion*> missing;
  for (auto& [text, question] : questions_) {
    if (!same_model) question.answer.reset();
    if (!question.answer) missing.push_back(&question);
  }
  answered_by_ = model != nullptr ? std::optional(*model) : std::nullopt;
  if (model == nullptr) return;

  in_steps("answering", missing.size(), resources.progress,
           [&](std::size_t first, std::size_t count) {
             const std::span step = std::span(missing).subspan(first, count);
             const std::vector<std::string_view> texts = texts_of(step);
             faq::Features features =
                 model->trained().vectors.space.vectorise(texts, nullptr, resources.cancellation);
             features.dense = stack_embeddings(step);
             std::vector<FaqAnswer> answers =
                 faq::answer_vectorised(*model, texts, features, kReviewCandidates);
             for (std::size_t i = 0; i < count; ++i) step[i]->answer = std::move(answers[i]);
           });
}

}  // namespace askwell::learn
