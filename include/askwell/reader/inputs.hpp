#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "askwell/reader/conversation.hpp"
#include "askwell/reader/marks.hpp"
#include "askwell/reader/options.hpp"
#include "askwell/reader/passage.hpp"
#include "askwell/reader/windows.hpp"

namespace askwell {

/// A question with its history: what all the windows of one turn share.
struct Prompt {
  struct Quoted {
    TokenRange tokens;
    Mark mark;
  };

  std::vector<std::pair<TokenId, Marks>> tokens;  ///< Earlier questions, then the new one.
  std::vector<Quoted> answers;                    ///< Latest first.
  Mark turn = 0;
  bool shortened = false;
};

/// Where one window lies in a batch.
struct InputRows {
  Window window;
  std::size_t first;       ///< The row of the start token.
  std::size_t passage;     ///< The row of the window's first token.
  std::size_t null_start;  ///< These two rows are the span that says "no answer".
  std::size_t null_end;

  /// The row of a passage token, or the window's last if the token lies past it.
  [[nodiscard]] std::size_t row(std::size_t token) const {
    return passage + std::min(token, window.end - 1) - window.begin;
  }
};

/// Lays out a model's inputs, for reading and for training alike.
class InputWriter {
 public:
  /// `model` must outlive this. A model that has not learnt the marks is given no history.
  InputWriter(const Model& model, ReaderOptions options, bool with_history)
      : tokenizer_(&model.tokenizer()),
        separators_(model.config().encoder.pair_separators),
        with_history_(with_history) {
    if (!options.no_answer) options.no_answer = model.config().no_answer;
    if (options.no_answer == NoAnswer::marker) {
      const std::optional<TokenId> own = tokenizer_->find(kNoAnswerMarker);
      marker_ = own ? std::vector<Token>{{*own, 0, 0}} : tokenizer_->encode(kNoAnswerMarker);
    }
    options_ = resolve(std::move(options), model, reserved());
  }

  /// With the defaults filled in.
  [[nodiscard]] const ReaderOptions& options() const { return options_; }

  [[nodiscard]] TokenizedPassage passage(std::string_view text,
                                         std::span<const Utterance> utterances = {}) const {
    std::vector<Token> tokens =
        tokenize(text, options_.limits.max_passage_bytes, "max_passage_bytes");
    if (!utterances.empty()) return {text, std::move(tokens), utterances};
    return {text, std::move(tokens), find_utterances(text, options_.format)};
  }

  /// Its cost does not grow with the history. Earlier questions get what the new one leaves of
  /// `max_question_tokens`.
  [[nodiscard]] Prompt prompt(std::string_view question, std::span<const Turn> history,
                              const TokenizedPassage& passage) const {
    if (!with_history_) history = {};
    Prompt prompt{.tokens = {}, .answers = {}, .turn = marks::turn(history.size())};
    prompt.shortened = !prepend(
        prompt, tokenize(question, options_.limits.max_question_bytes, "max_question_bytes"),
        {0, prompt.turn});
    for (std::size_t age = 0; age < std::min(history.size(), kMarkedAnswers); ++age) {
      const Turn& turn = history[history.size() - 1 - age];
      if (age < kEarlierQuestions) {
        // Whatever it holds, an earlier question must not make the new one fail.
        const std::string_view start =
            std::string_view(turn.question).substr(0, kEarlierQuestionBytes);
        std::vector<Token> tokens;
        tokenizer_->encode(start.substr(0, valid_utf8_prefix(start)), tokens, Accents::composed);
        prepend(prompt, tokens, {marks::question(age, !turn.answer.empty()), 0});
      }
      // An answer from another passage, or from before an edit, has no place in this one.
      const std::string_view text = passage.text();
      if (turn.answer.empty() || turn.start > text.size() ||
          !text.substr(turn.start).starts_with(turn.answer)) {
        continue;
      }
      prompt.answers.push_back(
          {passage.tokens_in({turn.start, turn.start + turn.answer.size()}), marks::answer(age)});
    }
    return prompt;
  }

  [[nodiscard]] Windows windows(const Prompt& prompt, const TokenizedPassage& passage) const {
    const std::size_t capacity = options_.window - reserved() - prompt.tokens.size();
    return {passage.tokens().size(), capacity,
            options_.step != 0 ? options_.step : capacity - std::min(kOverlap, capacity / 2)};
  }

  /// The rows that `write` adds.
  [[nodiscard]] std::size_t length(const Prompt& prompt, const Window& window) const {
    return reserved() + prompt.tokens.size() + window.end - window.begin;
  }

  InputRows write(const Prompt& prompt, const TokenizedPassage& passage, const Window& window,
                  Batch& batch) const {
    const std::size_t first = batch.rows().size();
    batch.add(tokenizer_->start(), 0, {0, prompt.turn});
    for (const auto& [id, marks] : prompt.tokens) batch.add(id, 0, marks);
    for (std::size_t n = 0; n < separators_; ++n) batch.add(tokenizer_->separator());
    InputRows rows{window, first, batch.rows().size(), first, first};
    for (std::size_t token = window.begin; token < window.end; ++token)
      batch.add(passage.tokens()[token].id, 1, passage_marks(prompt, token));
    if (!marker_.empty()) {
      rows.null_start = batch.rows().size();
      batch.add(marker_, 1);
      rows.null_end = batch.rows().size() - 1;
    }
    batch.add(tokenizer_->separator(), 1);
    batch.end_sequence();
    return rows;
  }

 private:
  static constexpr std::size_t kOverlap = 128;
  static constexpr std::size_t kEarlierQuestions = 3;
  static constexpr std::size_t kEarlierQuestionBytes = 4096;
  static constexpr std::size_t kMarkedAnswers = 6;

  [[nodiscard]] std::size_t reserved() const { return 2 + separators_ + marker_.size(); }

  [[nodiscard]] std::vector<Token> tokenize(std::string_view text, std::size_t limit,
                                            std::string_view limit_name) const {
    check_size("it", text.size(), limit, limit_name);
    std::vector<Token> tokens;
    tokenizer_->encode(text, tokens, Accents::composed);
    if (tokens.empty()) fail(ErrorCode::invalid_argument, "it is empty");
    return tokens;
  }

  /// Returns whether all of the question fitted.
  bool prepend(Prompt& prompt, std::span<const Token> tokens, Marks marks) const {
    const std::size_t kept =
        std::min(tokens.size(), options_.max_question_tokens - prompt.tokens.size());
    prompt.tokens.insert(prompt.tokens.begin(), kept, {0, marks});
    for (std::size_t i = 0; i < kept; ++i) prompt.tokens[i].first = tokens[i].id;
    return kept == tokens.size();
  }

  static Marks passage_marks(const Prompt& prompt, std::size_t token) {
    if (prompt.answers.empty()) return {};
    const auto quoted = std::ranges::find_if(prompt.answers, [&](const Prompt::Quoted& answer) {
      return token >= answer.tokens.begin && token < answer.tokens.end;
    });
    return {quoted == prompt.answers.end() ? Mark{0} : quoted->mark,
            marks::distance(token, prompt.answers.front().tokens.end)};
  }

  const Tokenizer* tokenizer_;
  std::size_t separators_;
  bool with_history_;
  std::vector<Token> marker_;
  ReaderOptions options_;
};

}  // namespace askwell
