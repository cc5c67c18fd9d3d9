#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

#include "askwell/model/model_files.hpp"
#include "model/checkpoint.hpp"

namespace askwell {

/// PEFT's names: `<kAdapterPrefix><layer><kAdapterDown>`.
inline constexpr std::string_view kAdapterPrefix = "base_model.model.";
inline constexpr std::string_view kAdapterDown = ".lora_A.weight";
inline constexpr std::string_view kAdapterUp = ".lora_B.weight";

/// A model's tensors, with its low-rank adapter applied if it has one.
class ModelTensors {
 public:
  ModelTensors(const ModelFiles& files, const EncoderConfig& config);
  ModelTensors(const ModelTensors&) = delete;
  ModelTensors& operator=(const ModelTensors&) = delete;

  [[nodiscard]] const Checkpoint& checkpoint() const { return checkpoint_; }
  /// Of model.safetensors alone, and of that with the adapter.
  [[nodiscard]] std::uint64_t base_hash() const { return base_hash_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  /// The tensors that the adapter adds to, or gives whole.
  [[nodiscard]] const std::set<const Tensor*>& changed() const { return changed_; }

 private:
  void apply_adapter(const ModelFiles& files);

  SharedBytes base_;
  std::optional<SharedBytes> adapter_;
  Safetensors tensors_;
  std::uint64_t base_hash_;
  std::uint64_t hash_;
  std::set<const Tensor*> changed_;
  Checkpoint checkpoint_;
};

/// Changes with anything in the model's adapter that changes its weights. 0 if it has none.
std::uint64_t adapter_hash(const ModelFiles& files);

}  // namespace askwell
