#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "askwell/reader/act_heads.hpp"
#include "askwell/train/device.hpp"
#include "model/checkpoint.hpp"

/// All that askwell asks of libtorch. It is implemented in a module of its own, under torch/.
namespace askwell::train {

/// A linear layer's adapter has the name of the layer's weight, and one of these.
inline constexpr std::string_view kDownSuffix = "/down";
inline constexpr std::string_view kUpSuffix = "/up";
inline constexpr std::string_view kSpanHead = "qa_outputs";

struct Parameters {
  /// They take the place of the checkpoint's tensors of the same names.
  Arrays values;
  /// The peak learning rate of each that is trained.
  std::map<std::string, double, std::less<>> rates;
};

struct NetworkSpec {
  const EncoderConfig& config;
  const Checkpoint& checkpoint;
  const Parameters& parameters;
  bool cuda = false;
  /// If set, attention runs on its float operations, and frozen layers do if they are int8.
  const kernels::Kernel* kernel = nullptr;
  Precision frozen = Precision::fp32;
  std::size_t threads = 0;
  double dropout = 0;
};

/// What one sequence of a batch should answer.
struct ReaderTarget {
  struct Span {
    std::size_t start_row;
    std::size_t end_row;
  };
  std::vector<Span> spans;  ///< Each is as right as the others. The heads read the first.
  std::optional<Affirmation> affirmation{};
  std::optional<Continuation> continuation{};
};

/// The two `learn` calls add to the gradients, and return their loss. `seed` draws the dropout.
class Network : public Accelerator {
 public:
  /// The loss is the sum over the sequences, times `weight`.
  virtual double learn_spans(const Batch& batch, std::span<const ReaderTarget> targets,
                             double weight, std::uint64_t seed) = 0;
  /// Draws together the pooled vectors of sequences that share a group, and parts the others.
  virtual double learn_groups(const Batch& batch, std::span<const std::size_t> groups,
                              Pooling pooling, double temperature, std::uint64_t seed) = 0;
  /// Clips the gradients, takes AdamW's step number `step` (from 0), and clears them.
  virtual void update(std::size_t step, double rate_share) = 0;

  /// The trained parameters, and with `moments` also all that the optimiser remembers.
  [[nodiscard]] virtual Arrays state(bool moments) const = 0;
  virtual void restore(const Safetensors& state) = 0;
};

/// What the module exports, under the name kModuleSymbol.
struct TorchModule {
  const char* version;
  bool (*has_cuda)();
  std::unique_ptr<Network> (*make_network)(const NetworkSpec& spec);
};
inline constexpr const char* kModuleSymbol = "askwell_torch_module";

/// Loads the module on first use.
const TorchModule& torch_module();

/// Refuses Device::cuda if there is none.
bool uses_cuda(Device device);

/// The share of the peak learning rate: up over the first steps, then down to 0 in a line.
inline double rate_share(std::size_t step, std::size_t steps) {
  constexpr double kWarmUp = 0.05;
  const double done = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
  return std::min(done / kWarmUp, (1 - done) / (1 - kWarmUp));
}

}  // namespace askwell::train
