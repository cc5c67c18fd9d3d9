#include "askwell/model/model.hpp"

#include "askwell/support/hash.hpp"
#include "model/loading.hpp"

namespace askwell {

namespace {

Tokenizer load_matching_tokenizer(const ModelFiles& files, const EncoderConfig& config) {
  Tokenizer tokenizer = load_tokenizer(files);
  // Such a model joins a question and a passage as BERT does, which its files do not say.
  if (config.architecture == Architecture::roberta && !tokenizer.byte_level()) {
    fail(ErrorCode::unsupported,
         "{}: the architecture 'roberta' is not supported with a WordPiece tokenizer",
         files.place(kConfigFile));
  }
  return tokenizer;
}

}  // namespace

void check_supported(const ModelFiles& files) {
  load_matching_tokenizer(files, read_config(files).encoder);
}

std::shared_ptr<const Model> Model::load(const ModelFiles& files, const ModelOptions& options) {
  ModelConfig config = read_config(files);
  Tokenizer tokenizer = load_matching_tokenizer(files, config.encoder);
  if (tokenizer.size() > config.encoder.vocabulary) {
    fail(ErrorCode::bad_file, "{}: \"vocab_size\" is {}, but the tokenizer has {} tokens",
         files.place(kConfigFile), config.encoder.vocabulary, tokenizer.size());
  }
  const std::filesystem::path cache =
      options.cache_directory.empty() ? default_cache_directory() : options.cache_directory;
  const bool cached = options.use_cache && options.precision == Precision::int8 && !cache.empty() &&
                      files.path(kWeightsFile);
  PackedWeights packed = cached ? cached_weights(files, config.encoder, cache)
                                : pack_weights(files, config.encoder, options.precision);
  return std::shared_ptr<const Model>(
      new Model(files, std::move(config), options, std::move(tokenizer), std::move(packed)));
}

ModelFiles Model::files() const {
  if (!from_folder_) fail(ErrorCode::unsupported, "this needs a model in a folder, not {}", name_);
  return ModelFiles(lasting_name_);
}

std::shared_ptr<const Model> Model::with(const Adapter& adapter, bool use_cache) const {
  ModelFiles adapted = files();
  adapted.add(kAdapterConfigFile, adapter.config);
  adapted.add(kAdapterWeightsFile, adapter.weights);
  ModelOptions options = options_;
  options.use_cache = options.use_cache && use_cache;
  return load(adapted, options);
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
