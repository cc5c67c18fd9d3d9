#include <algorithm>
#include <array>

#include "askwell/text/lines.hpp"
#include "model/loading.hpp"
#include "model/reader_files.hpp"
#include "support/system.hpp"

namespace askwell {
namespace {

/// Far above any real model, and low enough that products of sizes cannot overflow.
constexpr std::size_t kMaxSize = std::size_t{1} << 22;

std::size_t size_member(const Json& json, std::string_view key,
                        std::optional<std::size_t> fallback = {}) {
  const std::size_t size = fallback ? optional_member<std::size_t>(json, key).value_or(*fallback)
                                    : member<std::size_t>(json, key);
  if (size == 0 || size > kMaxSize) {
    fail(ErrorCode::bad_file, "\"{}\" is {}, but must be from 1 to {}", key, size, kMaxSize);
  }
  return size;
}

Architecture read_architecture(const Json& json) {
  const auto type = member<std::string>(json, "model_type");
  const auto& names = kArchitectureNames.names;
  if (std::find(names.begin(), names.end(), type) == names.end()) {
    fail(ErrorCode::unsupported,
         "the architecture '{}' is not supported: askwell runs BERT, DistilBERT, ELECTRA, MPNet "
         "and RoBERTa",
         type);
  }
  const auto positions = optional_member<std::string>(json, "position_embedding_type");
  if (positions.value_or("absolute") != "absolute") {
    fail(ErrorCode::unsupported, "{} with '{}' positions is not supported", type, *positions);
  }
  if (optional_member<bool>(json, "is_decoder").value_or(false)) {
    fail(ErrorCode::unsupported, "{} as a decoder is not supported", type);
  }
  return kArchitectureNames.parse(type);
}

kernels::Activation read_activation(const Json& json, std::string_view key) {
  const std::string name = optional_member<std::string>(json, key).value_or("gelu");
  if (name == "gelu" || name == "gelu_python") return kernels::Activation::gelu;
  if (name == "gelu_new" || name == "gelu_fast" || name == "gelu_pytorch_tanh")
    return kernels::Activation::gelu_tanh;
  if (name == "relu") return kernels::Activation::relu;
  fail(ErrorCode::unsupported, "the activation '{}' is not supported", name);
}

EncoderConfig read_encoder(const Json& json) {
  EncoderConfig config;
  config.architecture = read_architecture(json);
  const bool distilled = config.architecture == Architecture::distilbert;
  config.vocabulary = size_member(json, "vocab_size");
  config.hidden = size_member(json, distilled ? "dim" : "hidden_size");
  config.intermediate = size_member(json, distilled ? "hidden_dim" : "intermediate_size");
  config.layers = size_member(json, distilled ? "n_layers" : "num_hidden_layers");
  config.heads = size_member(json, distilled ? "n_heads" : "num_attention_heads");
  config.activation = read_activation(json, distilled ? "activation" : "hidden_act");
  config.epsilon =
      static_cast<float>(optional_member<double>(json, "layer_norm_eps").value_or(1e-12));
  config.embedding = config.architecture == Architecture::electra
                         ? size_member(json, "embedding_size", 128)
                         : config.hidden;
  if (config.architecture == Architecture::mpnet) {
    config.first_position = 2;  // It counts from after its padding id.
    config.pair_separators = 2;
    config.distance_buckets = size_member(json, "relative_attention_num_buckets", 32);
    if (config.distance_buckets != 32)
      fail(ErrorCode::unsupported, "MPNet needs 32 relative attention buckets");
  } else if (!distilled) {
    config.segments = size_member(json, "type_vocab_size", 2);
  }
  if (config.architecture == Architecture::roberta) {
    config.first_position = size_member(json, "pad_token_id", 1) + 1;
    config.pair_separators = 2;
  }
  const std::size_t positions = size_member(json, "max_position_embeddings", 512);
  if (positions < config.first_position + 3) {
    fail(ErrorCode::bad_file, "\"max_position_embeddings\" is {}, which holds no text", positions);
  }
  config.max_tokens = positions - config.first_position;
  if (config.hidden % config.heads != 0) {
    fail(ErrorCode::bad_file, "a hidden size of {} does not divide into {} heads", config.hidden,
         config.heads);
  }
  if (!(config.epsilon > 0 && config.epsilon < 1)) {
    fail(ErrorCode::bad_file, "\"layer_norm_eps\" must lie between 0 and 1");
  }
  return config;
}

/// The `datasets` entry of a model card's front matter.
std::string training_data(std::string_view card) {
  std::string datasets;
  if (!card.starts_with("---")) return datasets;
  bool inside = false;
  for_each_line(card.substr(0, card.find("\n---")), [&](std::string_view line, std::size_t) {
    inside = line.starts_with("datasets:") ||
             (inside && (line.starts_with(' ') || line.starts_with('-')));
    if (inside) datasets.append(line).append(" ");
  });
  return datasets;
}

/// Hugging Face has no field for this, so it goes by the data set that the card or the name gives.
NoAnswer infer_no_answer(const ModelFiles& files) {
  const std::optional<SharedBytes> card = files.find("README.md");
  const auto last_part = [](std::string_view name) {
    return path_from_utf8(name).filename().string();
  };
  for (const std::string& evidence :
       {card ? training_data(card->view) : "", last_part(files.lasting_name()),
        last_part(files.base_name())}) {
    std::string words = fmt::format(" {} ", ascii_lower(evidence));
    std::replace_if(
        words.begin(), words.end(),
        [](char c) { return c < '0' || (c > '9' && c < 'a') || c > 'z'; }, ' ');
    const auto mentions = [&](std::string_view word) { return words.contains(word); };
    if (mentions(" quac ") || mentions(" doqa ")) return NoAnswer::marker;
    if (std::ranges::any_of(std::array{"squad2", "squadv2", "squad v2", "squad 2 "}, mentions))
      return NoAnswer::null_span;
  }
  return NoAnswer::threshold;
}

}  // namespace

ModelConfig read_config(const ModelFiles& files) {
  ModelConfig config;
  std::optional<NoAnswer> stated;
  const SharedBytes bytes = files.require(kConfigFile);
  with_place([&] { return files.place(kConfigFile); },
             [&] {
               const Json json = parse_json(bytes.view);
               config.encoder = read_encoder(json);
               if (const Json* own = find_member(json, "askwell")) {
                 if (const auto name = optional_member<std::string>(*own, "no_answer"))
                   stated = kNoAnswerNames.parse(*name);
               }
             });
  config.no_answer = stated ? *stated : infer_no_answer(files);
  read_reader_files(files, config);
  config.embedding = read_embedding_config(files, config.encoder);
  return config;
}

}  // namespace askwell
