#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/reader/answer.hpp"
#include "askwell/reader/conversation.hpp"
#include "askwell/reader/options.hpp"
#include "askwell/reader/spans.hpp"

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
  explicit Reader(std::shared_ptr<const Model> model, ReaderOptions options = {})
      : encoder_(std::move(model), options.session) {
    const Model& loaded = encoder_.model();
    if (!loaded.has_span_head()) {
      fail(ErrorCode::unsupported,
           "{} has no span head (qa_outputs), so it cannot answer from a passage", loaded.name());
    }
    if (!options.no_answer) options.no_answer = loaded.config().no_answer;
    if (options.no_answer == NoAnswer::marker) {
      const std::optional<TokenId> own = tokenizer().find(kNoAnswerMarker);
      marker_ = own ? std::vector<Token>{{*own, 0, 0}} : tokenizer().encode(kNoAnswerMarker);
    }
    reserved_ = 2 + loaded.config().encoder.pair_separators + marker_.size();
    options_ = resolve(std::move(options), loaded, reserved_);
  }

  [[nodiscard]] Answer ask(std::string_view question, std::string_view passage,
                           const Cancellation* cancellation = nullptr) {
    const Query query{question, passage};
    return std::move(ask(std::span(&query, 1), cancellation).front());
  }

  /// Answers in the light of the conversation, and adds the turn to it.
  [[nodiscard]] Answer ask(Conversation& conversation, std::string_view question,
                           std::string_view passage, const Cancellation* cancellation = nullptr) {
    const Query query{question, passage, conversation.turns};
    Answer answer = std::move(ask(std::span(&query, 1), cancellation).front());
    conversation.add(question, answer);
    return answer;
  }

  /// Gives the answers that asking one by one would. Neighbours that share a passage share its
  /// tokens.
  [[nodiscard]] std::vector<Answer> ask(std::span<const Query> queries,
                                        const Cancellation* cancellation = nullptr) {
    Job job{
        queries, std::vector<Answer>(queries.size()), BestSpans(options_.top), {}, cancellation};
    batch_.clear();
    Tokens passage;
    for (std::size_t index = 0; index < queries.size(); ++index) {
      const Query& query = queries[index];
      const auto place = [&](std::string_view what) {
        return queries.size() == 1 ? std::string(what) : fmt::format("{} {}", what, index + 1);
      };
      std::vector<Token> question =
          with_place([&] { return place("question"); },
                     [&] {
                       return tokenize(query.question, options_.limits.max_question_bytes,
                                       "max_question_bytes");
                     });
      job.answers[index].question_shortened = question.size() > options_.max_question_tokens;
      question.resize(std::min(question.size(), options_.max_question_tokens));
      if (index == 0 || query.passage != queries[index - 1].passage) {
        passage = with_place(
            [&] { return place("passage"); },
            [&] {
              return std::make_shared<const std::vector<Token>>(
                  tokenize(query.passage, options_.limits.max_passage_bytes, "max_passage_bytes"));
            });
      }
      add_windows(job, index, question, passage);
    }
    read_batch(job);
    return std::move(job.answers);
  }

  /// With the defaults filled in.
  [[nodiscard]] const ReaderOptions& options() const { return options_; }
  [[nodiscard]] Encoder& encoder() { return encoder_; }

 private:
  using Tokens = std::shared_ptr<const std::vector<Token>>;
  static constexpr std::size_t kDefaultOverlap = 128;
  /// Margins run to about 25, so this keeps the scores of good spans apart.
  static constexpr float kScoreScale = 6;

  /// A sequence of the batch.
  struct Input {
    std::size_t query;
    Tokens passage;
    Window window;
    std::size_t passage_row;
  };

  /// Windows are read in order, so only one question's spans are open at a time.
  struct Job {
    std::span<const Query> queries;
    std::vector<Answer> answers;
    BestSpans best;
    std::vector<Input> inputs;
    const Cancellation* cancellation;
  };

  [[nodiscard]] const Tokenizer& tokenizer() const { return encoder_.model().tokenizer(); }

  [[nodiscard]] std::vector<Token> tokenize(std::string_view text, std::size_t limit,
                                            std::string_view limit_name) const {
    check_size("it", text.size(), limit, limit_name);
    std::vector<Token> tokens;
    tokenizer().encode(text, tokens, Accents::composed);
    if (tokens.empty()) fail(ErrorCode::invalid_argument, "it is empty");
    return tokens;
  }

  void add_windows(Job& job, std::size_t query, std::span<const Token> question,
                   const Tokens& passage) {
    const std::size_t capacity = options_.window - reserved_ - question.size();
    const Windows windows(
        passage->size(), capacity,
        options_.step != 0 ? options_.step : capacity - std::min(kDefaultOverlap, capacity / 2));
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const Window window = windows[i];
      const std::size_t length = window.end - window.begin;
      if (batch_.rows().size() + reserved_ + question.size() + length > encoder_.preferred_rows())
        read_batch(job);
      batch_.add(tokenizer().start());
      batch_.add(question);
      for (std::size_t n = 0; n < encoder_.model().config().encoder.pair_separators; ++n) {
        batch_.add(tokenizer().separator());
      }
      job.inputs.push_back({query, passage, window, batch_.rows().size()});
      batch_.add(std::span(*passage).subspan(window.begin, length), 1);
      batch_.add(marker_, 1);
      batch_.add(tokenizer().separator(), 1);
      batch_.end_sequence();
    }
  }

  void read_batch(Job& job) {
    if (job.inputs.empty()) return;
    encoder_.run(batch_, job.cancellation);
    for (std::size_t sequence = 0; sequence < job.inputs.size(); ++sequence) {
      const Input& input = job.inputs[sequence];
      const std::size_t end_row = input.passage_row + input.window.end - input.window.begin;
      logits_.clear();
      for (std::size_t row = input.passage_row; row < end_row; ++row)
        logits_.push_back(logits(row));
      decoder_.decode(*input.passage, input.window, logits_,
                      no_answer_logit(batch_.first_row(sequence), end_row),
                      options_.max_answer_tokens, job.best);
      if (input.window.end == input.passage->size()) finish(job, input);
    }
    job.inputs.clear();
    batch_.clear();
  }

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

  /// Raw logits are compared with this, not normalised: a softmax would make every window
  /// confident.
  [[nodiscard]] float no_answer_logit(std::size_t first_row, std::size_t marker_row) const {
    if (!marker_.empty())
      return logits(marker_row).start + logits(marker_row + marker_.size() - 1).end;
    const SpanLogits null_span = logits(first_row);
    const float sum = null_span.start + null_span.end;
    // A model that never learnt the null span drifts far below zero there, and zero divides its
    // answers from its guesses. One that did, but whose files don't say so, is still heard.
    return options_.no_answer == NoAnswer::null_span ? sum : std::max(sum, 0.0F);
  }

  void finish(Job& job, const Input& input) const {
    Answer& answer = job.answers[input.query];
    const std::string_view text = job.queries[input.query].passage;
    for (const TokenSpan& span : job.best.take()) {
      const std::size_t start = (*input.passage)[span.begin].begin;
      const std::size_t next =
          span.end < input.passage->size() ? (*input.passage)[span.end].begin : text.size();
      const std::size_t end =
          past_accents(text.substr(0, next), (*input.passage)[span.end - 1].end);
      answer.candidates.push_back({std::string(text.substr(start, end - start)), start, end,
                                   1 / (1 + std::exp(-span.margin / kScoreScale))});
    }
    answer.found = answer.best().score >= options_.threshold;
  }

  /// Stripped accents lie outside every token, but belong to the word before them.
  static std::size_t past_accents(std::string_view text, std::size_t end) {
    for (std::size_t next = end; next < text.size(); end = next) {
      if (characters::kind(next_character(text, next)) != characters::Kind::accent) break;
    }
    return end;
  }

  Encoder encoder_;
  ReaderOptions options_;
  std::vector<Token> marker_;
  std::size_t reserved_ = 0;
  Batch batch_;
  std::vector<SpanLogits> logits_;
  SpanDecoder decoder_;
};

}  // namespace askwell
