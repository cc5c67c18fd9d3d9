#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "askwell/reader/reader.hpp"

namespace askwell {

/// The names and defaults are those of transformers. A size of 0 takes the default.
struct PipelineOptions {
  std::size_t top_k = 0;                    ///< Default: 1.
  std::size_t max_seq_len = 0;              ///< Default: 384, or all the model has.
  std::optional<std::size_t> doc_stride{};  ///< The overlap. Default: 128, or half a window.
  std::size_t max_question_len = 0;         ///< Default: all that the overlap leaves room for.
  std::size_t max_answer_len = 0;           ///< Default: 15.
  bool handle_impossible_answer = false;    ///< Ranks "no answer", as an empty span.
  bool align_to_words = true;
};

/// Answers as the question-answering pipeline of transformers 5.2 did: each window has a softmax of
/// its own, and spans with the same text add up their scores, which may so exceed 1. Of the
/// reader's options only the session and the limits apply, and queries have no history or
/// utterances.
[[nodiscard]] std::vector<Answer> ask_as_pipeline(Reader& reader, std::span<const Query> queries,
                                                  const PipelineOptions& options = {},
                                                  const Cancellation* cancellation = nullptr);

}  // namespace askwell
