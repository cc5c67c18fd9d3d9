#include "askwell/faq/faq.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "askwell/text/sentence.hpp"
#include "faq/answering.hpp"
#include "faq/trained.hpp"

namespace askwell {
namespace faq {
namespace {

/// A runner-up with this share of the best probability ties with it.
constexpr float kTieRatio = 0.75F;

/// Whether it has a question mark, or opens as an English question does.
bool is_phrased_as_question(std::string_view text) {
  constexpr auto kOpenings = std::to_array<std::string_view>(
      {"who", "what", "when", "where", "which", "why", "how", "is", "are", "was", "were", "do",
       "does", "did", "can", "could", "will", "would", "should"});
  const std::string opening = ascii_lower(trim(text).substr(0, trim(text).find_first_of(" '")));
  return std::ranges::count(kOpenings, opening) != 0 || has_question_mark(text);
}

bool has_letters(std::string_view text) {
  for (std::size_t position = 0; position < text.size();) {
    const auto category = properties(next_character(text, position)).category;
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) return true;
  }
  return false;
}

class Judge {
 public:
  Judge(const Trained& trained, const Calibration& calibration, const Proximity& proximity,
        std::string_view question, const Probe& probe, RowVector scores)
      : trained_(trained),
        calibration_(calibration),
        question_(question),
        probe_(probe),
        evidence_(
            gather_evidence(std::move(scores), probe, proximity, trained.corpus.out_of_scope)) {}

  [[nodiscard]] FaqAnswer answer(std::size_t top, float threshold) const {
    const RowVector probabilities = calibration_.probabilities(evidence_);
    std::vector<Index> ranked(trained_.data.entries.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::erase_if(ranked, [&](Index entry) { return !trained_.proximity.has_examples(entry); });
    const auto last =
        ranked.begin() + static_cast<Index>(std::min(std::max<std::size_t>(top, 2), ranked.size()));
    std::partial_sort(ranked.begin(), last, ranked.end(), [&](Index a, Index b) {
      return std::pair(evidence_.scores[b], a) < std::pair(evidence_.scores[a], b);
    });
    ranked.erase(last, ranked.end());

    const float best = probabilities[ranked[0]];
    FaqAnswer result;
    result.confidence = calibration_.confidence(evidence_, best);
    Archive::require(result.confidence >= 0 && result.confidence <= 1, "its calibration");
    result.tied = ranked.size() > 1 && (probabilities[ranked[1]] >= kTieRatio * best ||
                                        shares_nearest_wording(ranked[1]));
    if (!result.passes(threshold)) {
      // Ambiguous: one of the two is likely right, and the doubt is which.
      const float either = ranked.size() > 1 ? best + probabilities[ranked[1]] : best;
      const bool contested = result.tied || best < 0.75F * either;
      const float either_confidence = calibration_.confidence(evidence_, either);
      result.reason = contested && either_confidence >= std::max(threshold, 0.5F)
                          ? FaqReason::ambiguous
                          : rejection();
    }
    if (!result.tied && result.reason != FaqReason::ambiguous)
      ranked.resize(std::min(top, ranked.size()));
    for (const Index entry : ranked)
      result.candidates.push_back({&trained_.data.entries[entry], probabilities[entry]});
    return result;
  }

 private:
  /// Whether the wording that the question is nearest to is listed under this entry too.
  [[nodiscard]] bool shares_nearest_wording(std::size_t entry) const {
    const Corpus& corpus = trained_.corpus;
    const Row nearest = evidence_.proximity.nearest.row;
    if (nearest >= corpus.entries[evidence_.best].hints) return false;
    const std::string wording = ascii_lower(corpus.texts[nearest]);
    const auto same = [&](const std::string& text) {
      return text.size() == wording.size() && ascii_lower(text) == wording;
    };
    return std::any_of(corpus.texts.begin() + corpus.entries[entry].begin,
                       corpus.texts.begin() + corpus.entries[entry].hints, same);
  }

  /// Whether the question is on the FAQ's subject.
  [[nodiscard]] bool is_near() const {
    const float least = needs_encoder(trained_.recipe.vectoriser) ? 0.3F : 0.2F;
    return evidence_.proximity.nearest.cosine >= least;
  }

  [[nodiscard]] FaqReason rejection() const {
    if (!has_letters(question_)) return FaqReason::not_a_question;
    const float unrelated = probe_.nearest(trained_.corpus.unrelated).cosine;
    const float remark = probe_.nearest(trained_.corpus.non_questions).cosine;
    const float own = is_near() ? evidence_.proximity.nearest.cosine : -1;
    if (remark >= std::max(unrelated, own) && !is_phrased_as_question(question_))
      return FaqReason::not_a_question;
    return own > unrelated ? FaqReason::unsupported : FaqReason::out_of_domain;
  }

  const Trained& trained_;
  const Calibration& calibration_;
  std::string_view question_;
  const Probe& probe_;
  Evidence evidence_;
};

/// `stage` is the model's own parts, or its first stage. `corpus` is in the same space as
/// `features`.
template <class Stage>
std::vector<FaqAnswer> judge_all(const FaqModel& model, const Stage& stage, const Features& corpus,
                                 std::span<const std::string_view> questions,
                                 const Features& features, std::size_t top) {
  const Matrix scores = stage.scorer->score(features);
  std::vector<FaqAnswer> answers;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Probe probe(features, i, corpus);
    answers.push_back(Judge(model.trained(), stage.calibration, stage.proximity, questions[i],
                            probe, scores.row(static_cast<Index>(i)))
                          .answer(top, model.threshold()));
    answers.back().data = model.shared_data();
  }
  return answers;
}

/// Fills in the answers that the first stage is sure of, and adds the other questions to `open`.
void answer_from_terms(const FaqModel& model, const FirstStage& stage,
                       std::span<const std::string_view> questions, std::size_t top,
                       std::span<FaqAnswer> answers, std::vector<std::size_t>& open,
                       const Cancellation* cancellation) {
  in_steps("", questions.size(), {}, [&](std::size_t first, std::size_t count) {
    const std::span<const std::string_view> step = questions.subspan(first, count);
    const Features terms = model.trained().vectors.space.vectorise(step, nullptr, cancellation);
    std::size_t index = first;
    for (FaqAnswer& answer : judge_all(model, stage, stage.features, step, terms, top)) {
      if (!answer.passes(stage.gate)) open.push_back(index);
      answers[index++] = std::move(answer);
    }
  });
}

}  // namespace

std::vector<FaqAnswer> answer_vectorised(const FaqModel& model,
                                         std::span<const std::string_view> questions,
                                         const Features& features, std::size_t top) {
  const Trained& trained = model.trained();
  return judge_all(model, trained, trained.vectors.features, questions, features, top);
}

}  // namespace faq

Faq::Faq(FaqModel model, const FaqAskOptions& options)
    : model_(options.threshold ? model.with_threshold(options.threshold) : std::move(model)),
      limits_(options.limits),
      top_(std::max<std::size_t>(options.top, 1)),
      always_encode_(options.always_encode),
      embedder_(faq::make_embedder(model_.recipe().vectoriser, model_.encoder(), options.session,
                                   options.limits)) {}

std::vector<FaqAnswer> Faq::ask(std::span<const std::string_view> questions,
                                const Cancellation* cancellation) {
  for (std::size_t i = 0; i < questions.size(); ++i) {
    check_question(questions[i], limits_,
                   questions.size() == 1 ? "question" : fmt::format("question {}", i + 1));
  }
  const faq::Trained& trained = model_.trained();
  std::vector<FaqAnswer> answers(questions.size());
  std::vector<std::size_t> open;
  // The gate was set against the automatic threshold, and says nothing of a stricter one.
  if (trained.first_stage && !always_encode_ &&
      model_.threshold() <= trained.calibration.threshold) {
    faq::answer_from_terms(model_, *trained.first_stage, questions, top_, answers, open,
                           cancellation);
  } else {
    open.resize(questions.size());
    std::iota(open.begin(), open.end(), 0);
  }
  in_steps("", open.size(), {}, [&](std::size_t first, std::size_t count) {
    std::vector<std::string_view> step;
    for (const std::size_t index : std::span(open).subspan(first, count))
      step.push_back(questions[index]);
    const faq::Features features =
        trained.vectors.space.vectorise(step, embedder_ ? &*embedder_ : nullptr, cancellation);
    for (FaqAnswer& answer : faq::answer_vectorised(model_, step, features, top_))
      answers[open[first++]] = std::move(answer);
  });
  return answers;
}

}  // namespace askwell
