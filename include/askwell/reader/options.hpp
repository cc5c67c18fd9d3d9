#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "askwell/model/encoder.hpp"
#include "askwell/support/limits.hpp"
#include "askwell/text/transcript.hpp"

namespace askwell {

/// A size of 0 takes the default.
struct ReaderOptions {
  SessionOptions session{};
  Limits limits{};
  std::size_t top = 1;  ///< The candidates to return.
  /// The tokens of one model input, question included. Default: 384, or all the model has.
  std::size_t window = 0;
  /// The tokens between the starts of windows. Default: an overlap of 128, or of half a window.
  std::size_t step = 0;
  std::size_t max_question_tokens = 0;  ///< Default: 64, or half a window.
  std::size_t max_answer_tokens = 0;    ///< Default: the model's, else 30, or 64 with a marker.
  /// The score that an answer needs. At 0.5 a span ties with "no answer"; 0 always answers.
  float threshold = 0.5F;
  std::optional<NoAnswer> no_answer{};  ///< Default: what the model's files say.
  PassageFormat format = PassageFormat::automatic;
  /// A long passage is first read only where it shares the question's words, and all of it only if
  /// that finds no answer, and the last layers skim. This reads every token in full.
  bool all_windows = false;
};

/// Fills in the defaults and refuses what cannot work. Each input has `reserved` special tokens.
inline ReaderOptions resolve(ReaderOptions options, const Model& model, std::size_t reserved) {
  constexpr auto kInvalid = ErrorCode::invalid_argument;
  const std::size_t positions = model.config().encoder.max_tokens;
  if (options.window == 0) options.window = std::min<std::size_t>(384, positions);
  if (options.window > positions) {
    fail(kInvalid, "a window of {} tokens is longer than the {} positions of {}", options.window,
         positions, model.name());
  }
  if (options.window < reserved + 2) {
    fail(kInvalid, "a window of {} tokens is too short: it needs {}", options.window, reserved + 2);
  }
  if (options.step > options.window) {
    fail(kInvalid, "a step of {} tokens would skip text between windows of {}", options.step,
         options.window);
  }
  const std::size_t room = options.window - reserved;
  if (options.max_question_tokens == 0)
    options.max_question_tokens = std::min<std::size_t>(64, room / 2);
  if (options.max_question_tokens >= room) {
    fail(kInvalid, "a question of {} tokens would leave no room for the passage in a window of {}",
         options.max_question_tokens, options.window);
  }
  if (options.max_answer_tokens == 0)
    options.max_answer_tokens = model.config().reader.max_answer_tokens;
  if (options.max_answer_tokens == 0)
    options.max_answer_tokens = options.no_answer == NoAnswer::marker ? 64 : 30;
  if (options.top == 0) options.top = 1;
  checked_threshold(options.threshold);
  return options;
}

}  // namespace askwell
