#include "train/network.hpp"

#include <ATen/Parallel.h>

#include "train/torch/adamw.hpp"
#include "train/torch/transformer.hpp"

namespace askwell::train {
namespace {

/// Gives libtorch's errors the library's type, without their stack traces.
template <class Action>
auto translated(const Action& action) {
  try {
    return action();
  } catch (const c10::Error& error) {
    fail(ErrorCode::unsupported, "libtorch: {}", error.what_without_backtrace());
  }
}

NamedTensors to_torch(const Arrays& arrays, at::Device device) {
  NamedTensors tensors;
  for (const auto& [name, array] : arrays)
    tensors[name] = train::to_torch(array.values, array.shape, device);
  return tensors;
}

class TorchNetwork final : public Network {
 public:
  explicit TorchNetwork(const NetworkSpec& spec)
      : device_(spec.cuda ? at::kCUDA : at::kCPU),
        parameters_(to_torch(spec.parameters.values, device_)),
        transformer_(spec, parameters_, device_) {
    for (const auto& [name, rate] : spec.parameters.rates)
      optimiser_.add(name, parameters_.at(name), rate);
  }

  void run(const Batch& batch, float* output, std::size_t stride) override {
    translated([&] {
      const c10::NoGradGuard no_gradients;
      const at::Tensor hidden = transformer_(batch, Padding(batch, device_), std::nullopt);
      at::from_blob(output, hidden.sizes(), {to_index(stride), 1}, at::kFloat).copy_(hidden);
    });
  }

  /// A CPU is fastest on what stays in its cache.
  [[nodiscard]] std::size_t preferred_rows() const override {
    return device_.is_cuda() ? 8192 : 1152;
  }

  double learn_spans(const Batch& batch, std::span<const ReaderTarget> targets, double weight,
                     std::uint64_t seed) override {
    return learn([&] {
      const Padding padding(batch, device_);
      const at::Tensor hidden = transformer_(batch, padding, seed);
      at::Tensor loss = span_loss(hidden, padding, targets);
      add_act_loss(loss, kAffirmationHead, hidden, batch, targets, &ReaderTarget::affirmation);
      add_act_loss(loss, kContinuationHead, hidden, batch, targets, &ReaderTarget::continuation);
      return loss * weight;
    });
  }

  double learn_groups(const Batch& batch, std::span<const std::size_t> groups, Pooling pooling,
                      double temperature, std::uint64_t seed) override {
    return learn([&] {
      const Padding padding(batch, device_);
      const at::Tensor pooled = pool(transformer_(batch, padding, seed), padding, pooling);
      const at::Tensor unit = pooled / (pooled.square().sum(1, true) + 1e-12).sqrt();
      const at::Tensor group = train::to_torch(Indices(groups.begin(), groups.end()), device_);
      const at::Tensor itself = at::eye(group.size(0), at::TensorOptions(device_).dtype(at::kBool));
      const at::Tensor mates = (group.eq(group.unsqueeze(1)) & ~itself).to(at::kFloat);
      const at::Tensor chances =
          (unit.matmul(unit.t()) / temperature).masked_fill(itself, -1e4).log_softmax(1);
      return -((chances * mates).sum(1) / mates.sum(1).clamp_min(1)).mean();
    });
  }

  void update(std::size_t step, double rate_share) override {
    translated([&] { optimiser_.update(step, rate_share); });
  }

  [[nodiscard]] Arrays state(bool moments) const override {
    Arrays arrays;
    translated([&] {
      optimiser_.for_each(moments, [&](const std::string& name, const at::Tensor& tensor) {
        arrays[name] = to_array(tensor);
      });
    });
    return arrays;
  }

  void restore(const Safetensors& state) override {
    translated([&] {
      optimiser_.for_each(true, [&](const std::string& name, const at::Tensor& tensor) {
        const Tensor& saved = state.require(name, {tensor.sizes().begin(), tensor.sizes().end()});
        tensor.detach().copy_(train::to_torch(saved.read(), saved.shape, device_));
      });
    });
  }

 private:
  template <class Loss>
  static double learn(const Loss& compute) {
    return translated([&] {
      const c10::AutoGradMode gradients(true);  // A host that uses libtorch may have them off.
      const at::Tensor loss = compute();
      loss.backward();
      return loss.item<double>();
    });
  }

  [[nodiscard]] at::Tensor apply_head(std::string_view head, const at::Tensor& input) const {
    return at::linear(input, parameters_.at(fmt::format("{}.weight", head)),
                      parameters_.at(fmt::format("{}.bias", head)));
  }

  /// The cross-entropy of the start and of the end, halved, over the rows of each sequence.
  [[nodiscard]] at::Tensor span_loss(const at::Tensor& hidden, const Padding& padding,
                                     std::span<const ReaderTarget> targets) const {
    const auto rows = static_cast<std::size_t>(hidden.size(0));
    std::vector<float> wanted(2 * rows);
    for (const ReaderTarget& target : targets) {
      const float share = 1 / static_cast<float>(target.spans.size());
      for (const ReaderTarget::Span& span : target.spans) {
        wanted[2 * span.start_row] += share;
        wanted[2 * span.end_row + 1] += share;
      }
    }
    const at::Tensor logits = apply_head(kSpanHead, hidden);
    return (padding.pad(logits, -INFINITY).logsumexp(1).sum() -
            (logits * train::to_torch(wanted, {rows, 2}, device_)).sum()) /
           2;
  }

  /// Sequences without this label add nothing.
  template <class Act>
  void add_act_loss(at::Tensor& loss, std::string_view head, const at::Tensor& hidden,
                    const Batch& batch, std::span<const ReaderTarget> targets,
                    std::optional<Act> ReaderTarget::* label) const {
    Indices rows;
    Indices classes;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const std::optional<Act>& act = targets[i].*label;
      if (!act) continue;
      const ReaderTarget::Span& span = targets[i].spans.front();
      for (const std::size_t row : ActRows{batch.first_row(i), span.start_row, span.end_row})
        rows.push_back(to_index(row));
      classes.push_back(static_cast<std::int64_t>(*act));
    }
    if (classes.empty()) return;
    const at::Tensor input =
        hidden.index_select(0, train::to_torch(rows, device_)).view({to_index(classes.size()), -1});
    loss = loss + at::cross_entropy_loss(apply_head(head, input), train::to_torch(classes, device_),
                                         {}, at::Reduction::Sum);
  }

  /// Up to a length, which the cosine ignores.
  static at::Tensor pool(const at::Tensor& hidden, const Padding& padding, Pooling pooling) {
    if (pooling == Pooling::cls) return padding.pad(hidden).select(1, 0);
    if (pooling == Pooling::max) return padding.pad(hidden, -INFINITY).amax(1);
    return padding.pad(hidden, 0).sum(1);
  }

  at::Device device_;
  NamedTensors parameters_;
  Transformer transformer_;
  AdamW optimiser_;
};

bool has_cuda() {
  return translated([] { return at::hasCUDA(); });
}

std::unique_ptr<Network> make_network(const NetworkSpec& spec) {
  return translated([&] {
    if (spec.threads != 0) at::set_num_threads(static_cast<int>(spec.threads));
    return std::unique_ptr<Network>(std::make_unique<TorchNetwork>(spec));
  });
}

}  // namespace
}  // namespace askwell::train

extern "C" __attribute__((visibility("default")))
const askwell::train::TorchModule askwell_torch_module{
    ASKWELL_VERSION_TEXT, askwell::train::has_cuda, askwell::train::make_network};
