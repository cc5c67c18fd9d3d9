#pragma once

#include "askwell/eval/reading.hpp"
#include "askwell/formats/text_file.hpp"
#include "boundary.hpp"

struct askwell_reader {
  askwell::Reader reader;
};

/// C views of answers that it owns.
struct askwell_answers {
  explicit askwell_answers(std::vector<askwell::Answer> found);

  std::vector<askwell::Answer> owned;
  std::vector<std::vector<askwell_span>> spans;
  std::vector<askwell_answer> answers;
};

struct askwell_conversation {
  askwell::Conversation conversation;
  askwell_turn turn{};  ///< These two hold what was last handed out.
  std::string saved{};
};

namespace askwell::capi {

/// The C constants keep 0 for a model without the head.
template <class Act>
int32_t from_one(const std::optional<Act>& act) {
  return act ? static_cast<int32_t>(*act) + 1 : 0;
}

ReaderOptions reader_options(const askwell_reader_options& given);
std::vector<Query> to_queries(const askwell_query* queries, size_t count);
void offload_if_asked(Reader& reader, const askwell_reader_options& given);

std::vector<ReadingSet> read_sets(const askwell_text* paths, size_t count, std::string_view name,
                                  const ReadOptions& reading);

/// It may set scores of its own.
using Predictor = std::function<Predictions(const ReadingSet&, History, const Progress&,
                                            askwell_reading_scores&)>;

ReadingReport evaluate_file(askwell_text data_path, const askwell_evaluate_options* options,
                            const Limits& limits, askwell_reading_scores* scores,
                            const Predictor& predict);

}  // namespace askwell::capi
