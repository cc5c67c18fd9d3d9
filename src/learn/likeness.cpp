#include "learn/likeness.hpp"

#include <algorithm>
#include <iterator>
#include <string>

namespace askwell::learn {
namespace {

/// An encoder puts opposites close together, and terms miss the one word that matters, so
/// near-duplicates must be close in both. Terms alone must be closer still.
constexpr float kDuplicateMeaning = 0.97F;
constexpr float kDuplicateTerms = 0.6F;
constexpr float kDuplicateTermsAlone = 0.88F;
/// Room for every term of ordinary questions: one with terms left out is unlike its own copy.
constexpr std::size_t kShortlistTerms = 500'000;

}  // namespace

Likeness::Likeness(std::span<const CachedQuestion* const> questions,
                   std::span<const faq::Row> shortlist)
    : questions_(questions), terms_(questions.size()) {
  std::vector<const CachedQuestion*> listed;
  std::vector<std::string> texts;
  for (const faq::Row row : shortlist) {
    listed.push_back(questions[row]);
    texts.emplace_back(questions[row]->text);
  }
  lexicon_ = faq::Lexicon(faq::Lexicon::Kind::tfidf, texts, kShortlistTerms);
  listed_.dense = stack_embeddings(listed);
  listed_.lexical.resize(shortlist.size());
  if (!is_lexical()) return;
  listed_.terms = lexicon_.size();
  for (std::size_t i = 0; i < shortlist.size(); ++i) listed_.lexical[i] = terms(shortlist[i]);
}

template <class Visit>
void Likeness::compare(const faq::Features& others, const Visit& visit) const {
  const faq::Index block = faq::padded_columns(is_lexical() ? 32 : 256);
  faq::Projection columns{faq::Matrix::Zero(listed_.dense.cols(), block),
                          faq::Matrix::Zero(static_cast<faq::Index>(listed_.terms), block)};
  faq::Matrix cosines;
  for (faq::Index first = 0; first < others.dense.rows(); first += block) {
    const faq::Index count = std::min(block, others.dense.rows() - first);
    const auto set_terms = [&](float factor) {
      for (faq::Index i = 0; i < count; ++i) {
        for (const faq::Term term : others.lexical[first + i])
          columns.lexical(term.id, i) = factor * term.weight;
      }
    };
    columns.dense.leftCols(count) = others.dense.middleRows(first, count).transpose();
    set_terms(1);
    columns.apply(listed_, cosines);
    set_terms(0);
    // Paraphrases have a cosine near 0.85 in embeddings, but near 0.5 in terms.
    if (!is_lexical()) cosines = cosines.array().max(0.01F).square().square();
    visit(first, cosines.leftCols(count).cwiseAbs2());
  }
}

faq::Matrix Likeness::shares() const {
  faq::Matrix all(listed_.dense.rows(), listed_.dense.rows());
  compare(listed_, [&](faq::Index first, const auto& shares) {
    all.middleCols(first, shares.cols()) = shares;
  });
  return all;
}

faq::RowVector Likeness::shares_with(const faq::Trained& trained) const {
  const faq::Row count = trained.corpus.out_of_scope.end;
  faq::Features examples{trained.vectors.features.dense.topRows(count), {}, listed_.terms};
  examples.lexical.resize(count);
  for (faq::Row row = 0; row < count && is_lexical(); ++row)
    examples.lexical[row] = lexicon_.encode(trained.corpus.texts[row]);
  faq::RowVector largest = faq::RowVector::Zero(listed_.dense.rows());
  compare(examples, [&](faq::Index, const auto& shares) {
    largest = largest.cwiseMax(shares.rowwise().maxCoeff().transpose());
  });
  return largest;
}

std::vector<faq::Row> Likeness::near_duplicates(faq::Row question,
                                                std::span<const faq::Row> others) {
  const faq::RowVector& embedding = questions_[question]->embedding;
  const auto width = static_cast<std::size_t>(embedding.size());
  faq::SpreadTerms spread(lexicon_.size());
  spread.add(terms(question));
  const auto is_duplicate = [&](faq::Row other) {
    if (is_lexical()) return spread.dot(terms(other)) >= kDuplicateTermsAlone;
    return faq::float_ops().dot(embedding.data(), questions_[other]->embedding.data(), width) >=
               kDuplicateMeaning &&
           spread.dot(terms(other)) >= kDuplicateTerms;
  };
  std::vector<faq::Row> found;
  std::ranges::copy_if(others, std::back_inserter(found), is_duplicate);
  return found;
}

const std::vector<faq::Term>& Likeness::terms(faq::Row question) {
  std::optional<std::vector<faq::Term>>& known = terms_[question];
  if (!known) known = lexicon_.encode(questions_[question]->text);
  return *known;
}

}  // namespace askwell::learn
