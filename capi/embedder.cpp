#include "askwell/model/embedder.hpp"

#include "askwell/eval/encoder_timing.hpp"
#include "boundary.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_embedder {
  Embedder embedder;
};

askwell_status askwell_embedder_create(const askwell_model* model,
                                       const askwell_embedder_options* options,
                                       askwell_embedder** embedder, askwell_error** error) {
  return create(embedder, error, [&] {
    const askwell_embedder_options given = read_options(options);
    EmbedderOptions chosen{.session = session_options(given)};
    set_if_given(chosen.limits.max_passage_bytes, given.max_passage_bytes);
    if (given.pooling != 0) chosen.pooling = to_enum(given.pooling, kPoolingNames, 1);
    if (given.normalize != 0) chosen.normalize = given.normalize > 0;
    return askwell_embedder{Embedder(require(model, "model").model, chosen)};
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
    if (capacity / session.dimensions() < count) {
      fail(ErrorCode::invalid_argument, "`capacity` is {}, less than {} vectors of {}", capacity,
           count, session.dimensions());
    }
    const Embeddings result = session.embed(views(texts, count, "texts"), cancellation);
    std::copy(result.values.begin(), result.values.end(), room.begin());
    if (shortened != nullptr)
      std::copy(result.shortened.begin(), result.shortened.end(), shortened);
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
