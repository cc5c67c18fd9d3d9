#include "faq/vector_space.hpp"

#include <unordered_map>

namespace askwell::faq {
namespace {

Matrix embed(Embedder& embedder, std::span<const std::string_view> texts,
             const Cancellation* cancellation) {
  const Embeddings result = embedder.embed(texts, cancellation);
  return Eigen::Map<const Matrix>(result.values.data(), std::ssize(texts),
                                  static_cast<Index>(result.dimensions));
}

Matrix centred(Matrix embeddings, const Matrix& centre) {
  Archive::require(embeddings.cols() == centre.cols(), "its encoder's width");
  embeddings.rowwise() -= centre.row(0);
  normalise_rows(embeddings);
  return embeddings;
}

}  // namespace

Features VectorSpace::vectorise(std::span<const std::string_view> texts, Embedder* embedder,
                                const Cancellation* cancellation) const {
  throw_if_cancelled(cancellation);
  Features features{embedder != nullptr ? centred(embed(*embedder, texts, cancellation), centre)
                                        : Matrix(std::ssize(texts), 0),
                    {},
                    lexicon.size()};
  for (const std::string_view text : texts) features.lexical.push_back(lexicon.encode(text));
  return features;
}

std::optional<Embedder> make_embedder(Vectoriser vectoriser,
                                      const std::shared_ptr<const Model>& encoder,
                                      const SessionOptions& session, const Limits& limits) {
  if (!needs_encoder(vectoriser)) return std::nullopt;
  EmbedderOptions options{.session = session, .normalize = true};
  options.limits.max_passage_bytes =
      std::max(limits.max_question_bytes, options.limits.max_passage_bytes);
  if (vectoriser == Vectoriser::bert) options.pooling = Pooling::mean;
  return Embedder(encoder, options);
}

Vectorised embed_corpus(const Corpus& corpus, Embedder* embedder, const Earlier* earlier,
                        const FaqResources& resources, std::size_t& embedded) {
  const Index width = embedder != nullptr ? static_cast<Index>(embedder->dimensions()) : 0;
  Vectorised result{{Matrix(1, width), {}}, {Matrix(std::ssize(corpus.texts), width), {}, 0}};
  result.features.lexical.resize(corpus.texts.size());
  if (embedder == nullptr) return result;
  Matrix& dense = result.features.dense;

  std::unordered_map<std::string_view, Row> known;
  Row first_done = static_cast<Row>(corpus.texts.size());
  if (earlier != nullptr) {
    result.space.centre = earlier->vectors.space.centre;
    Archive::require(result.space.centre.cols() == width, "its encoder's width");
    for (Row row = 0; row < earlier->corpus.texts.size(); ++row)
      known.emplace(earlier->corpus.texts[row], row);
  } else {
    first_done = corpus.background().begin;
    const std::vector<std::string_view> background(corpus.texts.begin() + first_done,
                                                   corpus.texts.end());
    const Matrix embeddings = embed(*embedder, background, resources.cancellation);
    result.space.centre =
        embeddings.topRows(corpus.unrelated.end - corpus.unrelated.begin).colwise().mean();
    dense.bottomRows(embeddings.rows()) = centred(embeddings, result.space.centre);
  }

  std::vector<Row> missing;
  std::vector<std::string_view> texts;
  for (Row row = 0; row < first_done; ++row) {
    const auto found = known.find(corpus.texts[row]);
    if (earlier != nullptr && found != known.end()) {
      dense.row(row) = earlier->vectors.features.dense.row(found->second);
    } else {
      missing.push_back(row);
      texts.emplace_back(corpus.texts[row]);
    }
  }
  in_steps("embedding", texts.size(), resources.progress,
           [&](std::size_t first, std::size_t count) {
             const Matrix vectors = centred(
                 embed(*embedder, std::span(texts).subspan(first, count), resources.cancellation),
                 result.space.centre);
             for (Index i = 0; i < vectors.rows(); ++i)
               dense.row(missing[first + i]) = vectors.row(i);
           });
  embedded += texts.size();
  return result;
}

void fit_lexicon(Vectoriser vectoriser, const Corpus& corpus, Vectorised& vectors) {
  const bool tfidf = vectoriser == Vectoriser::hybrid || vectoriser == Vectoriser::tfidf;
  const Lexicon::Kind other =
      vectoriser == Vectoriser::bag_of_words ? Lexicon::Kind::bag_of_words : Lexicon::Kind::none;
  // The background is counted too, so that even a tiny FAQ knows "how" and "the" to be common.
  const Lexicon& lexicon = vectors.space.lexicon =
      Lexicon(tfidf ? Lexicon::Kind::tfidf : other, corpus.texts);
  vectors.features.terms = lexicon.size();
  for (std::size_t row = 0; row < corpus.texts.size(); ++row)
    vectors.features.lexical[row] = lexicon.encode(corpus.texts[row]);
}

}  // namespace askwell::faq
