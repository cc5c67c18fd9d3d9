#include "askwell/reader/pipeline.hpp"

#include "reader_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

askwell_status askwell_reader_ask_pipeline(askwell_reader* reader, const askwell_query* queries,
                                           size_t count, const askwell_pipeline_options* options,
                                           const askwell_cancellation* cancellation,
                                           askwell_answers** answers, askwell_error** error) {
  return create(answers, error, [&] {
    const askwell_pipeline_options given = read_options(options);
    PipelineOptions chosen{.top_k = given.top_k,
                           .max_seq_len = given.max_seq_len,
                           .max_question_len = given.max_question_len,
                           .max_answer_len = given.max_answer_len,
                           .handle_impossible_answer = given.handle_impossible_answer != 0,
                           .align_to_words = given.no_word_alignment == 0};
    if (given.doc_stride != 0) chosen.doc_stride = std::max<int64_t>(given.doc_stride, 0);
    return askwell_answers(ask_as_pipeline(require(reader, "reader").reader,
                                           to_queries(queries, count), chosen, cancellation));
  });
}
