#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/reader/act_heads.hpp"
#include "askwell/reader/answer.hpp"
#include "askwell/reader/conversation.hpp"
#include "askwell/reader/inputs.hpp"
#include "askwell/reader/skimmer.hpp"
#include "askwell/reader/spans.hpp"
#include "askwell/reader/window_choice.hpp"

namespace askwell {

struct Query {
  std::string_view question;
  std::string_view passage;
  std::span<const Turn> history{};          ///< Oldest first.
  std::span<const Utterance> utterances{};  ///< If empty, `ReaderOptions::format` decides.
};

/// Finds the answer to a question in a passage of any length. One thread uses it at a time.
class Reader {
 public:
  explicit Reader(std::shared_ptr<const Model> model, const ReaderOptions& options = {})
      : encoder_(std::move(model), options.session),
        writer_(with_span_head(encoder_.model()), options, reads_history()) {}

  [[nodiscard]] Answer ask(std::string_view question, std::string_view passage,
                           const Cancellation* cancellation = nullptr) {
    return ask(Query{question, passage}, cancellation);
  }

  /// Answers in the light of the conversation, and adds the turn to it.
  [[nodiscard]] Answer ask(Conversation& conversation, std::string_view question,
                           std::string_view passage, const Cancellation* cancellation = nullptr) {
    Answer answer = ask(Query{question, passage, conversation.turns}, cancellation);
    conversation.add(question, answer);
    return answer;
  }

  [[nodiscard]] Answer ask(const Query& query, const Cancellation* cancellation = nullptr) {
    return std::move(ask(std::span(&query, 1), cancellation).front());
  }

  /// Gives the answers that asking one by one would. Neighbours that share a passage share its
  /// tokens.
  [[nodiscard]] std::vector<Answer> ask(std::span<const Query> queries,
                                        const Cancellation* cancellation = nullptr) {
    Job job{queries, std::vector<Answer>(queries.size()),
            BestSpans(std::max(options().top, trained().consensus ? kConsensusSpans : 1)),
            cancellation};
    batch_.clear();
    for (std::size_t index = 0; index < queries.size(); ++index)
      add_query(job, index, options().all_windows);
    read_batch(job);
    for (const std::size_t index : std::exchange(job.read_in_part, {})) {
      // A low threshold takes any answer, but a weak one is still a reason to look further.
      const Answer& first = job.answers[index];
      if (first.candidates.empty() || first.best().score < std::max(options().threshold, 0.5F))
        add_query(job, index, true);
    }
    read_batch(job);
    return std::move(job.answers);
  }

  /// False if the model was not trained on conversations: each question then stands alone.
  [[nodiscard]] bool reads_history() const { return !trained().marks.empty(); }
  /// With the defaults filled in.
  [[nodiscard]] const ReaderOptions& options() const { return writer_.options(); }
  [[nodiscard]] Encoder& encoder() { return encoder_; }

  /// Of a row of the batch that the encoder last ran.
  [[nodiscard]] SpanLogits logits(std::size_t row) const {
    const std::span<const float> token = encoder_.output(row);
    const std::size_t width = token.size();
    const float* head = encoder_.model().weights().span_head;
    const auto dot = encoder_.kernel().floats->dot;
    const SpanLogits result{dot(token.data(), head, width) + head[2 * width],
                            dot(token.data(), head + width, width) + head[2 * width + 1]};
    encoder_.check_finite(result.start + result.end);
    return result;
  }

 private:
  static constexpr std::size_t kPromisingWindows = 4;

  /// A sequence of the batch.
  struct Input {
    std::size_t query;
    std::shared_ptr<const TokenizedPassage> passage;
    InputRows rows;
    bool last;  ///< Of its query.
  };

  /// Windows are read in order, so only one question's spans are open at a time.
  struct Job {
    std::span<const Query> queries;
    std::vector<Answer> answers;
    BestSpans best;
    const Cancellation* cancellation;
    std::vector<Input> inputs{};
    std::vector<std::size_t> read_in_part{};
    /// Of the query `passage_of`. The chooser is made only for a long passage.
    std::size_t passage_of = 0;
    std::shared_ptr<const TokenizedPassage> passage{};
    std::optional<WindowChooser> chooser{};
    /// From the window that holds the best span so far.
    std::optional<ActChances> affirmation{};
    std::optional<ActChances> continuation{};
  };

  static const Model& with_span_head(const Model& model) {
    if (!model.has_span_head()) {
      fail(ErrorCode::unsupported,
           "{} has no span head (qa_outputs), so it cannot answer from a passage", model.name());
    }
    return model;
  }

  [[nodiscard]] const ReaderConfig& trained() const { return encoder_.model().config().reader; }

  void add_query(Job& job, std::size_t index, bool all_windows) {
    const Query& query = job.queries[index];
    const auto place = [&](std::string_view what) {
      return job.queries.size() == 1 ? std::string(what) : fmt::format("{} {}", what, index + 1);
    };
    const Query& earlier = job.queries[std::exchange(job.passage_of, index)];
    if (!job.passage || query.passage != earlier.passage ||
        !std::ranges::equal(query.utterances, earlier.utterances)) {
      job.chooser.reset();
      job.passage = std::make_shared<const TokenizedPassage>(
          with_place([&] { return place("passage"); },
                     [&] { return writer_.passage(query.passage, query.utterances); }));
    }
    const TokenizedPassage& passage = *job.passage;
    const Prompt prompt =
        with_place([&] { return place("question"); },
                   [&] { return writer_.prompt(query.question, query.history, passage); });
    job.answers[index] = {.candidates = {}, .question_shortened = prompt.shortened};
    const Windows windows = writer_.windows(prompt, passage);
    std::vector<std::size_t> chosen(windows.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    if (!all_windows && windows.size() > 2 * kPromisingWindows) {
      if (!job.chooser) job.chooser.emplace(terms_, passage);
      chosen =
          job.chooser->choose(query.question, query.history, prompt, windows, kPromisingWindows);
      job.read_in_part.push_back(index);
    }
    for (const std::size_t i : chosen) {
      if (batch_.rows().size() + writer_.length(prompt, windows[i]) > encoder_.preferred_rows())
        read_batch(job);
      job.inputs.push_back({index, job.passage, writer_.write(prompt, passage, windows[i], batch_),
                            i == chosen.back()});
    }
  }

  void run_encoder(const Job& job) {
    const std::optional<DenseLayer>& probes = trained().skim;
    if (!probes || options().all_windows || encoder_.model().precision() != Precision::int8)
      return encoder_.run(batch_, job.cancellation);
    std::vector<InputRows> inputs;
    for (const Input& input : job.inputs) inputs.push_back(input.rows);
    Skimmer skimmer(encoder_, *probes, inputs);
    encoder_.run(batch_, job.cancellation, &skimmer);
  }

  /// A token that was skimmed past has only its neighbours' mean, so it ranks behind the others.
  [[nodiscard]] SpanLogits token_logits(std::size_t row) const {
    const float penalty = encoder_.places().is_alone(row) ? 0 : 20;
    const SpanLogits own = logits(row);
    return {own.start - penalty, own.end - penalty};
  }

  void read_batch(Job& job) {
    if (job.inputs.empty()) return;
    run_encoder(job);
    for (const Input& input : job.inputs) {
      const Window& window = input.rows.window;
      logits_.clear();
      for (std::size_t token = window.begin; token < window.end; ++token)
        logits_.push_back(token_logits(input.rows.row(token)));
      const std::optional<TokenSpan> before = job.best.leader();
      decoder_.decode(*input.passage, window, logits_, no_answer_logit(input.rows),
                      options().max_answer_tokens, job.best);
      if (job.best.leader() != before) read_acts(job, input.rows, *job.best.leader());
      if (input.last) finish(job, input);
    }
    job.inputs.clear();
    batch_.clear();
  }

  /// Raw logits are compared with this, not normalised: a softmax would make every window
  /// confident.
  [[nodiscard]] float no_answer_logit(const InputRows& rows) const {
    const float sum = logits(rows.null_start).start + logits(rows.null_end).end;
    // A model that never learnt the null span drifts far below zero there, and zero divides its
    // answers from its guesses. One that did, but whose files don't say so, is still heard.
    return options().no_answer == NoAnswer::threshold ? std::max(sum, 0.0F) : sum;
  }

  void read_acts(Job& job, const InputRows& rows, const TokenSpan& best) const {
    const ActRows span{rows.first, rows.row(best.begin), rows.row(best.end - 1)};
    const ActRows none{rows.first, rows.null_start, rows.null_end};
    if (const auto& head = trained().affirmation)
      job.affirmation.emplace(encoder_, *head, span, none);
    if (const auto& head = trained().continuation)
      job.continuation.emplace(encoder_, *head, span, none);
  }

  void finish(Job& job, const Input& input) const {
    Answer& answer = job.answers[input.query];
    const TokenizedPassage& passage = *input.passage;
    std::vector<TokenSpan> spans = job.best.take();
    if (spans.empty()) return;  // The promising windows lay inside one word, so all will be read.
    if (trained().consensus) favour_consensus(spans);
    spans.resize(std::min(spans.size(), options().top));
    for (const TokenSpan& span : spans) {
      const auto [start, end] = passage.bytes_of({span.begin, span.end});
      answer.candidates.push_back({std::string(passage.text().substr(start, end - start)), start,
                                   end, trained().calibration.score(span.margin),
                                   passage.utterance(span.begin)});
    }
    answer.found = answer.best().score >= options().threshold;
    const float chance = answer.found ? answer.best().score : 0;
    if (job.affirmation) answer.affirmation = job.affirmation->sure_affirmation(chance);
    if (job.continuation) answer.continuation = job.continuation->likeliest<Continuation>(chance);
  }

  Encoder encoder_;
  InputWriter writer_;
  TermFinder terms_;
  Batch batch_;
  std::vector<SpanLogits> logits_;
  SpanDecoder decoder_;
};

}  // namespace askwell
