#include "boundary.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_tokenizer {
  std::shared_ptr<const Tokenizer> tokenizer;
};

struct askwell_tokens {
  std::vector<askwell_token> tokens;
};

namespace {

askwell_model load(const ModelFiles& files, const askwell_model_options* given) {
  const askwell_model_options options = read_options(given);
  return askwell_model(
      Model::load(files, {to_enum(options.precision, kPrecisionNames), options.no_cache == 0,
                          path(options.cache_directory, "cache_directory")}));
}

}  // namespace

askwell_model::askwell_model(std::shared_ptr<const Model> loaded) : model(std::move(loaded)) {
  const EncoderConfig& config = model->config().encoder;
  info = {to_c(kArchitectureNames[config.architecture]),
          config.layers,
          config.hidden,
          model->tokenizer().size(),
          config.max_tokens,
          static_cast<int32_t>(model->precision()),
          model->has_span_head() ? 1 : 0,
          model->config().reader.marks.empty() ? 0 : 1,
          static_cast<int32_t>(model->config().embedding.pooling) + ASKWELL_POOLING_MEAN,
          static_cast<int32_t>(model->config().no_answer) + ASKWELL_NO_ANSWER_THRESHOLD,
          model->config().reader.affirmation ? 1 : 0,
          model->config().reader.continuation ? 1 : 0,
          to_c(model->lasting_name())};
}

askwell_status askwell_model_load(const char* name, size_t name_length,
                                  const askwell_model_options* options, askwell_model** model,
                                  askwell_error** error) {
  return create(model, error,
                [&] { return load(ModelFiles(path({name, name_length}, "name")), options); });
}

askwell_status askwell_model_load_memory(const askwell_file* files, size_t count,
                                         const askwell_model_options* options,
                                         askwell_model** model, askwell_error** error) {
  return create(model, error, [&] {
    ModelFiles buffers;
    for (const askwell_file& file : array(files, count, "files")) {
      buffers.add(view(file.name, "name"),
                  view({static_cast<const char*>(file.bytes), file.size}, "bytes"));
    }
    return load(buffers, options);
  });
}

askwell_status askwell_model_base(const char* name, size_t name_length, askwell_string** base,
                                  askwell_error** error) {
  return create(base, error, [&] {
    return askwell_string{ModelFiles::base_of(path({name, name_length}, "name")).value_or("")};
  });
}

const askwell_model_info* askwell_model_get_info(const askwell_model* model) {
  return model != nullptr ? &model->info : nullptr;
}

void askwell_model_free(askwell_model* model) { delete model; }

askwell_status askwell_tokenizer_load(const char* name, size_t name_length,
                                      askwell_tokenizer** tokenizer, askwell_error** error) {
  return create(tokenizer, error, [&] {
    return askwell_tokenizer{
        std::make_shared<Tokenizer>(load_tokenizer(ModelFiles(path({name, name_length}, "name"))))};
  });
}

askwell_status askwell_tokenizer_from_model(const askwell_model* model,
                                            askwell_tokenizer** tokenizer, askwell_error** error) {
  return create(tokenizer, error, [&] {
    const auto& owner = require(model, "model").model;
    return askwell_tokenizer{{owner, &owner->tokenizer()}};
  });
}

askwell_status askwell_tokenizer_encode(const askwell_tokenizer* tokenizer, const char* text,
                                        size_t length, askwell_tokens** tokens,
                                        askwell_error** error) {
  return create(tokens, error, [&] {
    const std::vector<Token> found =
        require(tokenizer, "tokenizer").tokenizer->encode(view({text, length}, "text"));
    askwell_tokens result{std::vector<askwell_token>(found.size())};
    std::ranges::transform(found, result.tokens.begin(), [](const Token& token) {
      return askwell_token{token.id, token.begin, token.end};
    });
    return result;
  });
}

const char* askwell_tokenizer_token_text(const askwell_tokenizer* tokenizer, uint32_t id,
                                         size_t* length) {
  const bool known = tokenizer != nullptr && id < tokenizer->tokenizer->size();
  if (length != nullptr) *length = known ? tokenizer->tokenizer->text(id).size() : 0;
  return known ? tokenizer->tokenizer->text(id).c_str() : nullptr;
}

void askwell_tokenizer_free(askwell_tokenizer* tokenizer) { delete tokenizer; }

size_t askwell_tokens_count(const askwell_tokens* tokens) {
  return tokens != nullptr ? tokens->tokens.size() : 0;
}

const askwell_token* askwell_tokens_data(const askwell_tokens* tokens) {
  return tokens != nullptr ? tokens->tokens.data() : nullptr;
}

void askwell_tokens_free(askwell_tokens* tokens) { delete tokens; }
