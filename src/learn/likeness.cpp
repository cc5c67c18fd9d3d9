#include "learn/likeness.hpp"

#include <string>

namespace askwell::learn {
namespace {

/// An encoder puts opposites close together, and terms miss the one word that matters, so
/// near-duplicates must be close in both. Terms alone must be closer still.
constexpr float kDuplicateMeaning = 0.93F;
constexpr float kDuplicateTerms = 0.6F;
constexpr float kDuplicateTermsAlone = 0.88F;

}  // namespace

Likeness::Likeness(std::span<const CachedQuestion* const> questions,
                   std::span<const faq::Row> shortlist)
    : questions_(questions), shortlist_(shortlist), terms_(questions.size()) {
  std::vector<std::string> texts;
  for (const faq::Row row : shortlist) texts.emplace_back(questions[row]->text);
  // With any of its terms left out, a question would not be like its own copy.
  lexicon_ = faq::Lexicon(faq::Lexicon::Kind::tfidf, texts, SIZE_MAX);
}

faq::Matrix Likeness::cosines() {
  const faq::Index size = std::ssize(shortlist_);
  std::vector<const CachedQuestion*> listed;
  for (const faq::Row row : shortlist_) listed.push_back(questions_[row]);
  const faq::Matrix embeddings = stack_embeddings(listed);
  faq::Matrix result(size, size);
  if (embeddings.cols() != 0) {
    faq::Matrix columns = faq::Matrix::Zero(embeddings.cols(), faq::padded_columns(listed.size()));
    columns.leftCols(size) = embeddings.transpose();
    faq::multiply(embeddings, columns, result);
    return result.leftCols(size);
  }
  faq::SpreadTerms spread(lexicon_.size());
  for (faq::Index a = 0; a < size; ++a) {
    spread.add(terms(shortlist_[a]));
    for (faq::Index b = 0; b <= a; ++b)
      result(a, b) = result(b, a) = spread.dot(terms(shortlist_[b]));
    spread.erase(terms(shortlist_[a]));
  }
  return result;
}

std::vector<faq::Row> Likeness::near_duplicates(faq::Row question,
                                                std::span<const faq::Row> others) {
  const faq::RowVector& embedding = questions_[question]->embedding;
  const auto width = static_cast<std::size_t>(embedding.size());
  faq::SpreadTerms spread(lexicon_.size());
  spread.add(terms(question));
  const auto is_duplicate = [&](faq::Row other) {
    if (width == 0) return spread.dot(terms(other)) >= kDuplicateTermsAlone;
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
