#include "askwell/model/model.hpp"

#include "askwell/support/hash.hpp"
#include "model/loading.hpp"

namespace askwell {

void check_supported(const ModelFiles& files) {
  read_config(files);
  load_tokenizer(files);
}

std::shared_ptr<const Model> Model::load(const ModelFiles& files, const ModelOptions& options) {
  ModelConfig config = read_config(files);
  Tokenizer tokenizer = load_tokenizer(files);
  if (tokenizer.size() > config.encoder.vocabulary) {
    fail(ErrorCode::bad_file, "{}: \"vocab_size\" is {}, but the tokenizer has {} tokens",
         files.place(kConfigFile), config.encoder.vocabulary, tokenizer.size());
  }
  const std::filesystem::path cache =
      options.cache_directory.empty() ? default_cache_directory() : options.cache_directory;
  const bool cached = options.use_cache && options.precision == Precision::int8 && !cache.empty() &&
                      !files.folder().empty();
  PackedWeights packed = cached ? cached_weights(files, config.encoder, cache)
                                : pack_weights(files, config.encoder, options.precision);
  return std::shared_ptr<const Model>(new Model(files, std::move(config), options.precision,
                                                std::move(tokenizer), std::move(packed)));
}

std::uint64_t Model::identity() const {
  // Saved files hold this value, so how it is made must never change.
  const EmbeddingConfig& embedding = config_.embedding;
  const Normalization& rules = tokenizer_.normalization();
  std::uint64_t hash =
      hash_bytes(fmt::format("{} {} {} {} {}", kPoolingNames[embedding.pooling],
                             embedding.dense ? embedding.dense->bias.size() : 0, rules.lowercase,
                             rules.strip_accents, embedding.prompt),
                 packed_.source_hash);
  for (TokenId id = 0; id < tokenizer_.size(); ++id) hash = hash_bytes(tokenizer_.text(id), hash);
  return hash;
}

}  // namespace askwell
