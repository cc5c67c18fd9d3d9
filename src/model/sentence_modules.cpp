// The files that sentence-transformers adds to a model, in their old and current forms.

#include <algorithm>
#include <array>
#include <utility>

#include "model/loading.hpp"
#include "model/safetensors.hpp"

namespace askwell {
namespace {

Pooling read_pooling(const Json& json) {
  constexpr auto kFlags = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"pooling_mode_mean_tokens", "mean"},
      {"pooling_mode_cls_token", "cls"},
      {"pooling_mode_max_tokens", "max"},
      {"pooling_mode_mean_sqrt_len_tokens", "mean_sqrt_len_tokens"},
      {"pooling_mode_weightedmean_tokens", "weightedmean"},
      {"pooling_mode_lasttoken", "lasttoken"},
  });
  std::string modes;
  if (const Json* mode = find_member(json, "pooling_mode")) {
    modes = mode->is_string() ? mode->get<std::string>() : mode->dump();
  } else {
    for (const auto& [flag, name] : kFlags) {
      if (optional_member<bool>(json, flag).value_or(false))
        modes.append(modes.empty() ? "" : "+").append(name);
    }
  }
  const auto& names = kPoolingNames.names;
  if (std::find(names.begin(), names.end(), modes) == names.end()) {
    fail(ErrorCode::unsupported, "the pooling '{}' is not supported", modes);
  }
  return kPoolingNames.parse(modes);
}

/// Calls `read(json)` on the config.json of the module in `folder`.
template <class Read>
void read_module(const ModelFiles& files, const std::string& folder, const Read& read) {
  const std::string name = folder + "/" + std::string(kConfigFile);
  if (!read_json_file(files, name, read))
    fail(ErrorCode::not_found, "{} is missing", files.place(name));
}

DenseLayer read_dense(const ModelFiles& files, const std::string& folder, std::size_t inputs) {
  DenseLayer dense;
  std::size_t outputs = 0;
  bool has_bias = true;
  read_module(files, folder, [&](const Json& json) {
    outputs = member<std::size_t>(json, "out_features");
    has_bias = optional_member<bool>(json, "bias").value_or(true);
    const auto activation = member<std::string>(json, "activation_function");
    dense.tanh = activation.ends_with(".Tanh");
    if (!dense.tanh && !activation.ends_with(".Identity")) {
      fail(ErrorCode::unsupported, "the activation '{}' is not supported", activation);
    }
  });
  const std::string name = folder + "/" + std::string(kWeightsFile);
  const SharedBytes bytes = files.require(name);
  with_place([&] { return files.place(name); },
             [&] {
               const Safetensors tensors(bytes.view);
               dense.weights = tensors.require("linear.weight", {outputs, inputs}).read();
               dense.bias = has_bias ? tensors.require("linear.bias", {outputs}).read()
                                     : std::vector<float>(outputs);
             });
  return dense;
}

void read_modules(const ModelFiles& files, const Json& modules, std::size_t width,
                  EmbeddingConfig& config) {
  for (const Json& module : modules) {
    const auto type = member<std::string>(module, "type");
    const auto folder = member<std::string>(module, "path");
    if (folder.contains("..") || folder.starts_with('/')) {
      fail(ErrorCode::bad_file, "the path '{}' leaves the model's folder", folder);
    }
    if (type.ends_with(".Pooling")) {
      read_module(files, folder, [&](const Json& json) {
        config.pooling = read_pooling(json);
        if (!config.prompt.empty() &&
            !optional_member<bool>(json, "include_prompt").value_or(true)) {
          fail(ErrorCode::unsupported,
               "a default prompt with \"include_prompt\" off is not supported");
        }
      });
    } else if (type.ends_with(".Dense") && !config.dense && !config.normalize) {
      config.dense = read_dense(files, folder, width);
    } else if (type.ends_with(".Normalize")) {
      config.normalize = true;
    } else if (!type.ends_with(".Transformer")) {
      fail(ErrorCode::unsupported, "the module '{}' is not supported in that place", type);
    }
  }
}

}  // namespace

EmbeddingConfig read_embedding_config(const ModelFiles& files, const EncoderConfig& encoder) {
  EmbeddingConfig config;
  auto length = static_cast<double>(encoder.max_tokens);
  read_json_file(files, "tokenizer_config.json", [&](const Json& json) {
    length = optional_member<double>(json, "model_max_length").value_or(length);
  });
  read_json_file(files, "sentence_bert_config.json", [&](const Json& json) {
    length = optional_member<double>(json, "max_seq_length").value_or(length);
  });
  config.max_tokens =
      static_cast<std::size_t>(std::clamp(length, 3.0, static_cast<double>(encoder.max_tokens)));
  read_json_file(files, "config_sentence_transformers.json", [&](const Json& json) {
    if (const auto name = optional_member<std::string>(json, "default_prompt_name")) {
      config.prompt = member<std::string>(object_member(json, "prompts"), *name);
    }
  });
  read_json_file(files, "modules.json", [&](const Json& modules) {
    read_modules(files, modules, encoder.hidden, config);
  });
  return config;
}

}  // namespace askwell
