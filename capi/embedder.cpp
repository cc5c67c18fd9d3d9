#include "askwell/model/embedder.hpp"

#include "askwell/eval/encoder_timing.hpp"
#include "boundary.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_embedder {
  Embedder embedder;
  Limits limits;
};

namespace {

void check_capacity(size_t capacity, size_t count, size_t width) {
  if (capacity / width < count) {
    fail(ErrorCode::invalid_argument, "`capacity` is {}, less than {} vectors of {}", capacity,
         count, width);
  }
}

}  // namespace

askwell_status askwell_embedder_create(const askwell_model* model,
                                       const askwell_embedder_options* options,
                                       askwell_embedder** embedder, askwell_error** error) {
  return create(embedder, error, [&] {
    const askwell_embedder_options given = read_options(options);
    EmbedderOptions chosen{.session = session_options(given)};
    set_if_given(chosen.limits.max_passage_bytes, given.max_passage_bytes);
    if (given.pooling != 0) chosen.pooling = to_enum(given.pooling, kPoolingNames, 1);
    if (given.normalize != 0) chosen.normalize = given.normalize > 0;
    return askwell_embedder{Embedder(require(model, "model").model, chosen), chosen.limits};
  });
}

size_t askwell_embedder_dimensions(const askwell_embedder* embedder) {
  return embedder != nullptr ? embedder->embedder.dimensions() : 0;
}

askwell_status askwell_embedder_embed(askwell_embedder* embedder, const askwell_text* texts,
                                      size_t count, const askwell_cancellation* cancellation,
                                      float* vectors, size_t capacity, uint8_t* shortened,
                                      askwell_error** error) {
  return guard(error, [&] {
    Embedder& session = require(embedder, "embedder").embedder;
    const std::span<float> room = array(vectors, capacity, "vectors");
    check_capacity(capacity, count, session.dimensions());
    const Embeddings result = session.embed(views(texts, count, "texts"), cancellation);
    std::copy(result.values.begin(), result.values.end(), room.begin());
    if (shortened != nullptr)
      std::copy(result.shortened.begin(), result.shortened.end(), shortened);
  });
}

askwell_status askwell_embedder_token_vectors(askwell_embedder* embedder, const char* text,
                                              size_t length,
                                              const askwell_cancellation* cancellation,
                                              float* vectors, size_t capacity, size_t* rows,
                                              askwell_error** error) {
  return guard(error, [&] {
    require(rows, "rows") = 0;
    Encoder& encoder = require(embedder, "embedder").embedder.encoder();
    const ModelConfig& config = encoder.model().config();
    const std::span<float> room = array(vectors, capacity, "vectors");
    check_size("the text", length, embedder->limits.max_passage_bytes, "max_passage_bytes");
    std::vector<Token> tokens;
    Batch batch;
    write_text(encoder.model(), view({text, length}, "text"), config.embedding.max_tokens, tokens,
               batch);
    const size_t count = batch.rows().size();
    check_capacity(capacity, count, config.encoder.hidden);
    encoder.run(batch, cancellation);
    for (size_t row = 0; row < count; ++row)
      std::ranges::copy(encoder.output(row), &room[row * config.encoder.hidden]);
    *rows = count;
  });
}

askwell_status askwell_embedder_time(askwell_embedder* embedder, size_t tokens, size_t sequences,
                                     double* median_ms, askwell_error** error) {
  return guard(error, [&] {
    double& result = require(median_ms, "median_ms");
    result = time_encoder(require(embedder, "embedder").embedder.encoder(), tokens, sequences);
  });
}

void askwell_embedder_free(askwell_embedder* embedder) { delete embedder; }
