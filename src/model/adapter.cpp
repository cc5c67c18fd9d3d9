#include "model/adapter.hpp"

#include <cmath>

#include "askwell/support/hash.hpp"
#include "model/loading.hpp"
#include "model/reader_files.hpp"

namespace askwell {
namespace {

struct AdapterConfig {
  std::size_t rank = 0;
  float scale = 0;
};

AdapterConfig read_adapter_config(const Json& json) {
  if (const auto type = member<std::string>(json, "peft_type"); type != "LORA")
    fail(ErrorCode::unsupported, "the adapter type '{}' is not supported, only LORA", type);
  for (const std::string_view key : {"use_dora", "fan_in_fan_out", "rank_pattern", "alpha_pattern",
                                     "layer_replication", "alora_invocation_tokens"}) {
    const Json* value = find_member(json, key);
    if (value != nullptr && *value != false && !value->empty())
      fail(ErrorCode::unsupported, "an adapter with \"{}\" is not supported", key);
  }
  // These start by changing the base weights, which the adapter's files do not hold.
  const Json* start = find_member(json, "init_lora_weights");
  if (start != nullptr && start->is_string() && *start != "gaussian" && *start != "eva")
    fail(ErrorCode::unsupported, "an adapter initialised by {} is not supported", start->dump());
  const auto rank = member<std::size_t>(json, "r");
  if (rank == 0) fail(ErrorCode::bad_file, "\"r\" must be at least 1");
  const auto size = static_cast<double>(rank);
  const bool stabilised = optional_member<bool>(json, "use_rslora").value_or(false);
  return {rank, static_cast<float>(member<double>(json, "lora_alpha") /
                                   (stabilised ? std::sqrt(size) : size))};
}

/// An adapter's names begin with the architecture's, and those of a bare encoder do not.
std::string name_in(const Safetensors& base, std::string_view name) {
  if (name.starts_with(kAdapterPrefix)) name.remove_prefix(kAdapterPrefix.size());
  if (base.contains(name) || name.starts_with("qa_outputs.")) return std::string(name);
  if (const std::string_view bare = name.substr(name.find('.') + 1); base.contains(bare))
    return std::string(bare);
  std::string prefixed = base.prefix_of(name).append(name);
  if (!base.contains(prefixed))
    fail(ErrorCode::bad_file, "tensor {}: the base model has no such tensor", name);
  return prefixed;
}

Tensor with_update(const Safetensors& base, const Safetensors& adapter, const std::string& layer,
                   const AdapterConfig& config) {
  Tensor tensor = base.all().at(name_in(base, layer + ".weight"));
  if (tensor.shape.size() != 2) fail(ErrorCode::bad_file, "{} is not a linear layer", layer);
  LowRank update{
      config.rank,
      adapter.require(layer + std::string(kAdapterDown), {config.rank, tensor.shape[1]}).read(),
      adapter.require(layer + std::string(kAdapterUp), {tensor.shape[0], config.rank}).read()};
  for (float& value : update.up) value *= config.scale;
  tensor.update = std::make_shared<const LowRank>(std::move(update));
  return tensor;
}

}  // namespace

ModelTensors::ModelTensors(const ModelFiles& files, const EncoderConfig& config)
    : base_(files.require(kWeightsFile)),
      tensors_(with_place([&] { return files.place(kWeightsFile); },
                          [&] { return Safetensors(base_.view); })),
      base_hash_(hash_bytes(base_.view)),
      hash_(base_hash_) {
  if (files.has_adapter()) apply_adapter(files);
  checkpoint_ = with_place([&] { return files.place(kWeightsFile); },
                           [&] { return find_tensors(tensors_, config); });
}

void ModelTensors::apply_adapter(const ModelFiles& files) {
  if (expected_base(files).value_or(base_hash_) != base_hash_) {
    fail(ErrorCode::bad_file, "{}: the adapter was trained on other weights than {}", files.name(),
         files.place(kWeightsFile));
  }
  AdapterConfig config;
  read_json_file(files, kAdapterConfigFile,
                 [&](const Json& json) { config = read_adapter_config(json); });
  adapter_ = files.require(kAdapterWeightsFile);
  hash_ = hash_bytes(adapter_->view, hash_bytes(fmt::format("{}", config.scale), base_hash_));
  with_place([&] { return files.place(kAdapterWeightsFile); },
             [&] {
               const Safetensors adapter(adapter_->view);
               for (const auto& [name, tensor] : adapter.all()) {
                 if (name.ends_with(kAdapterDown) || name.ends_with(kAdapterUp)) {
                   const std::string layer = name.substr(0, name.size() - kAdapterUp.size());
                   changed_.insert(&tensors_.put(with_update(tensors_, adapter, layer, config)));
                   continue;
                 }
                 Tensor whole = tensor;
                 whole.name = name_in(tensors_, name);
                 changed_.insert(&tensors_.put(whole));
               }
             });
}

std::uint64_t adapter_hash(const ModelFiles& files) {
  if (!files.has_adapter()) return 0;
  return hash_bytes(
      files.require(kAdapterWeightsFile).view,
      hash_bytes(files.require(kAdapterConfigFile).view, expected_base(files).value_or(0)));
}

}  // namespace askwell
