#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "askwell/faq/options.hpp"
#include "askwell/model/embedder.hpp"
#include "faq/corpus.hpp"
#include "faq/lexicon.hpp"

namespace askwell::faq {

/// A fitted vectoriser.
struct VectorSpace {
  /// One row: the mean embedding of unrelated texts. With it taken away, their cosine is near zero
  /// under any encoder, so one scale of closeness serves all.
  Matrix centre;
  Lexicon lexicon;

  [[nodiscard]] Shape shape() const { return {centre.cols(), lexicon.size()}; }

  /// `embedder` is null for a lexical vectoriser.
  [[nodiscard]] Features vectorise(std::span<const std::string_view> texts, Embedder* embedder,
                                   const Cancellation* cancellation) const;
};

/// Texts in a fitted space.
struct Vectorised {
  VectorSpace space;
  Features features;
};

/// Embeddings that need not be computed again.
struct Earlier {
  const Corpus& corpus;
  const Vectorised& vectors;
};

/// Empty for a lexical vectoriser.
std::optional<Embedder> make_embedder(Vectoriser vectoriser,
                                      const std::shared_ptr<const Model>& encoder,
                                      const SessionOptions& session, const Limits& limits);

/// The embeddings of a corpus, with no lexicon yet. Adds the texts that it embedded to `embedded`.
Vectorised embed_corpus(const Corpus& corpus, Embedder* embedder, const Earlier* earlier,
                        const FaqResources& resources, std::size_t& embedded);

/// Sets the lexical part that the vectoriser calls for.
void fit_lexicon(Vectoriser vectoriser, const Corpus& corpus, Vectorised& vectors);

}  // namespace askwell::faq
