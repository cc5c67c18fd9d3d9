#include "train/torch/native_ops.hpp"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include <atomic>
#include <cmath>

namespace askwell::train {
namespace {

using at::Tensor;
using kernels::kPanel;
using kernels::kStrip;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

float* floats(const Tensor& tensor) { return tensor.data_ptr<float>(); }
std::size_t extent(const Tensor& tensor, int dimension) {
  return static_cast<std::size_t>(tensor.size(dimension));
}

/// Calls `task(index)` on libtorch's threads. A pool of our own would fight them for the cores.
template <class Task>
void share_out(std::size_t count, const Task& task) {
  std::atomic<std::size_t> next = 0;
  at::parallel_for(0, at::get_num_threads(), 1, [&](std::int64_t, std::int64_t) {
    for (std::size_t index = next++; index < count; index = next++) task(index);
  });
}

template <class Holder>
void keep(AutogradContext* context, const c10::intrusive_ptr<Holder>& holder) {
  context->saved_data["holder"] = c10::IValue::make_capsule(holder);
}

template <class Holder>
const Holder& kept(AutogradContext* context) {
  return static_cast<const Holder&>(*context->saved_data["holder"].toCapsule());
}

struct LowRankPass {
  Tensor output;  ///< linear(input) + middle second
  Tensor middle;  ///< input first
};

/// Serves both directions: the backward pass is the forward one with every matrix transposed.
LowRankPass low_rank_pass(const kernels::Kernel& kernel, const kernels::Linear& linear,
                          const Tensor& input, const Tensor& first, const Tensor& second) {
  const std::size_t rows = extent(input, 0);
  const std::size_t rank = extent(first, 1);
  const std::size_t inputs = linear.inputs;
  const std::size_t outputs = linear.outputs;
  LowRankPass pass{input.new_empty({input.size(0), second.size(1)}),
                   input.new_empty({input.size(0), first.size(1)})};
  const std::size_t blocks =
      std::min(rows, round_up(divide_up(rows, kernel.block_rows), at::get_num_threads()));
  share_out(blocks, [&](std::size_t block) {
    thread_local Buffer<float> rotated;
    thread_local Buffer<std::uint8_t> quantized;
    std::array<kernels::RowScale, kernels::kMaxBlockRows> scales;
    const std::size_t begin = block * rows / blocks;
    const std::size_t count = (block + 1) * rows / blocks - begin;
    const float* in = floats(input) + begin * inputs;
    float* middle = floats(pass.middle) + begin * rank;
    float* out = floats(pass.output) + begin * outputs;
    rotated.reserve(inputs);
    quantized.reserve(kernels::quantized_size(kernels::kMaxBlockRows, inputs));
    const kernels::FloatOps& ops = *kernel.floats;
    for (std::size_t row = 0; row < count; ++row)
      scales[row] =
          kernels::quantize_row(kernel, linear, in, row, rotated.data(), quantized.data());
    ops.multiply({count, rank, inputs, in, inputs, floats(first), rank, middle, rank});
    for (std::size_t strip = 0; strip < outputs / kStrip; ++strip) {
      kernels::apply_strips(kernel, linear, {count, in, quantized.data(), scales.data()},
                            kernels::Activation::none, strip, strip + 1, out);
      ops.multiply({count, kStrip, rank, middle, rank, floats(second) + strip * kStrip, outputs,
                    out + strip * kStrip, outputs, true});
    }
  });
  return pass;
}

/// narrow' wide, for two matrices with a row for each token.
Tensor sum_over_tokens(const kernels::FloatOps& ops, const Tensor& narrow, const Tensor& wide) {
  constexpr std::size_t kTokensAtOnce = 48;  // Their rows are far apart, so few stay in cache.
  const Tensor left = narrow.t().contiguous();
  Tensor product = wide.new_empty({narrow.size(1), wide.size(1)});
  const std::size_t tokens = extent(wide, 0);
  const std::size_t width = extent(wide, 1);
  const std::size_t parts = std::min<std::size_t>(at::get_num_threads(), width / kStrip);
  share_out(parts, [&](std::size_t part) {
    const std::size_t begin = part * (width / kStrip) / parts * kStrip;
    const std::size_t end = (part + 1) * (width / kStrip) / parts * kStrip;
    for (std::size_t token = 0; token < tokens; token += kTokensAtOnce) {
      ops.multiply({extent(narrow, 1), end - begin, std::min(kTokensAtOnce, tokens - token),
                    floats(left) + token, tokens, floats(wide) + token * width + begin, width,
                    floats(product) + begin, width, token != 0});
    }
  });
  return product;
}

struct AdaptedLinear : torch::autograd::Function<AdaptedLinear> {
  static Tensor forward(AutogradContext* context, const Tensor& input, const Tensor& down,
                        const Tensor& up, const c10::intrusive_ptr<FrozenLinear>& layer) {
    LowRankPass pass = low_rank_pass(layer->kernel(), layer->forward(), input,
                                     down.t().contiguous(), up.t().contiguous());
    context->save_for_backward({input, down, up, pass.middle});
    keep(context, layer);
    return pass.output;
  }

  static variable_list backward(AutogradContext* context, const variable_list& incoming) {
    const auto& layer = kept<FrozenLinear>(context);
    const variable_list saved = context->get_saved_variables();
    const Tensor gradient = incoming[0].contiguous();
    const LowRankPass pass =
        low_rank_pass(layer.kernel(), layer.backward(), gradient, saved[2], saved[1]);
    const kernels::FloatOps& ops = *layer.kernel().floats;
    return {pass.output, sum_over_tokens(ops, pass.middle, saved[0]),
            sum_over_tokens(ops, saved[3], gradient).t(), Tensor()};
  }
};

/// A matrix with any strides.
struct Strided {
  explicit Strided(const Tensor& tensor)
      : values(floats(tensor)),
        down(static_cast<std::size_t>(tensor.stride(0))),
        across(static_cast<std::size_t>(tensor.stride(1))) {}

  /// Writes a block's rows end to end.
  void copy(std::size_t top, std::size_t rows, std::size_t left, std::size_t columns,
            float* out) const {
    const float* corner = values + top * down + left * across;
    if (across == 1) {
      for (std::size_t row = 0; row < rows; ++row)
        std::copy_n(corner + row * down, columns, out + row * columns);
      return;
    }
    // Few columns at once, since they may all fall in one set of the cache.
    constexpr std::size_t kAtOnce = 8;
    for (std::size_t first = 0; first < columns; first += kAtOnce) {
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t i = first; i < std::min(first + kAtOnce, columns); ++i)
          out[row * columns + i] = corner[row * down + i * across];
      }
    }
  }

  const float* values;
  std::size_t down;
  std::size_t across;
};

/// a b, where b's columns are whole strips.
Tensor product(const kernels::FloatOps& ops, const Tensor& a, const Tensor& b) {
  constexpr std::size_t kRows = 16 * kernels::kTileRows;
  constexpr std::size_t kDepth = 384;
  const std::size_t rows = extent(a, 0);
  const std::size_t depth = extent(a, 1);
  const std::size_t columns = extent(b, 1);
  const Tensor strips = b.new_empty({b.numel()});
  share_out(columns / kStrip, [&](std::size_t strip) {
    Strided(b).copy(0, depth, strip * kStrip, kStrip, floats(strips) + strip * kStrip * depth);
  });
  Tensor result = a.new_empty({a.size(0), b.size(1)});
  const std::size_t blocks =
      std::min(rows, round_up(divide_up(rows, kRows), at::get_num_threads()));
  share_out(blocks, [&](std::size_t block) {
    thread_local Buffer<float> part;
    const std::size_t top = block * rows / blocks;
    const std::size_t count = (block + 1) * rows / blocks - top;
    for (std::size_t done = 0; done < depth; done += kDepth) {
      const std::size_t more = std::min(kDepth, depth - done);
      Strided(a).copy(top, count, done, more, part.reserve(kRows * kDepth));
      for (std::size_t left = 0; left < columns; left += kStrip) {
        ops.multiply({count, kStrip, more, part.data(), more,
                      floats(strips) + left * depth + done * kStrip, kStrip,
                      floats(result) + top * columns + left, columns, done != 0});
      }
    }
  });
  return result;
}

struct TunedLinear : torch::autograd::Function<TunedLinear> {
  struct Ops : torch::CustomClassHolder {
    explicit Ops(const kernels::FloatOps& chosen) : floats(&chosen) {}
    const kernels::FloatOps* floats;
  };

  static Tensor forward(AutogradContext* context, const Tensor& input, const Tensor& weight,
                        const Tensor& bias, const c10::intrusive_ptr<Ops>& ops) {
    context->save_for_backward({input, weight});
    keep(context, ops);
    return product(*ops->floats, input, weight.t()).add_(bias);
  }

  static variable_list backward(AutogradContext* context, const variable_list& incoming) {
    const kernels::FloatOps& ops = *kept<Ops>(context).floats;
    const variable_list saved = context->get_saved_variables();
    const Tensor& gradient = incoming[0];
    return {product(ops, gradient, saved[1]), product(ops, gradient.t(), saved[0]), gradient.sum(0),
            Tensor()};
  }
};

/// Calls `work(head, offset)` for each head of each sequence. `tensors` are the queries, keys,
/// values and output, and `offset` is where the head starts in each.
template <class Work>
void for_each_head(const AttentionPlan& plan, const variable_list& tensors, const Work& work) {
  const std::size_t stride = extent(tensors[0], 1);
  const std::size_t width = stride / plan.heads;
  share_out((plan.starts.size() - 1) * plan.heads, [&](std::size_t index) {
    const std::size_t sequence = index / plan.heads;
    const std::size_t head = index % plan.heads;
    const std::size_t offset = plan.starts[sequence] * stride + head * width;
    const float* bias = nullptr;
    if (plan.distance_bias.defined()) {
      const std::size_t biases = extent(plan.distance_bias, 1);
      bias = floats(plan.distance_bias) + head * biases + (biases - kPanel) / 2;
    }
    work({.tokens = plan.starts[sequence + 1] - plan.starts[sequence],
          .width = width,
          .queries = floats(tensors[0]) + offset,
          .keys = floats(tensors[1]) + offset,
          .values = floats(tensors[2]) + offset,
          .input_stride = stride,
          .scale = 1 / std::sqrt(static_cast<float>(width)),
          .distance_bias = bias,
          .output = floats(tensors[3]) + offset,
          .output_stride = stride},
         offset);
  });
}

struct Attention : torch::autograd::Function<Attention> {
  static Tensor forward(AutogradContext* context, const Tensor& queries, const Tensor& keys,
                        const Tensor& values, const c10::intrusive_ptr<AttentionPlan>& plan) {
    const variable_list tensors{queries, keys, values, queries.new_empty(queries.sizes())};
    for_each_head(*plan, tensors, [&](const kernels::AttentionHead& head, std::size_t) {
      thread_local Buffer<float> scratch;
      plan->floats->attend(head,
                           scratch.reserve(kernels::attention_scratch(head.tokens, head.width)));
    });
    context->save_for_backward(tensors);
    keep(context, plan);
    return tensors[3];
  }

  static variable_list backward(AutogradContext* context, const variable_list& incoming) {
    const auto& plan = kept<AttentionPlan>(context);
    const Tensor gradient = incoming[0].contiguous();
    const auto like_gradient = [&] { return gradient.new_empty(gradient.sizes()); };
    variable_list outgoing{like_gradient(), like_gradient(), like_gradient(), Tensor()};
    for_each_head(plan, context->get_saved_variables(),
                  [&](const kernels::AttentionHead& head, std::size_t offset) {
                    thread_local Buffer<float> scratch;
                    plan.floats->attend_backward(
                        head,
                        {floats(gradient) + offset, floats(outgoing[0]) + offset,
                         floats(outgoing[1]) + offset, floats(outgoing[2]) + offset},
                        scratch.reserve(kernels::gradient_scratch(head.tokens, head.width)));
                  });
    return outgoing;
  }
};

}  // namespace

void FrozenLinear::Packed::pack(const kernels::DenseWeights& source) {
  const std::size_t outputs = source.bias.size();
  const std::size_t inputs = source.weights.size() / outputs;
  const float* next = floats.reserve(3 * outputs + 2 * inputs);
  const auto take = [&](std::size_t count) { return std::exchange(next, next + count); };
  linear = {.inputs = inputs,
            .outputs = outputs,
            .bias = take(outputs),
            .int8 = int8.reserve(inputs * outputs),
            .input_gain = take(inputs),
            .input_offset = take(inputs),
            .weight_step = take(outputs),
            .weight_sum = take(outputs),
            .pair_excess = pair_excess.reserve(outputs)};
  kernels::pack_linear(source, linear);
}

FrozenLinear::FrozenLinear(const kernels::Kernel& kernel, const kernels::DenseWeights& source)
    : kernel_(&kernel) {
  forward_.pack(source);
  const std::size_t inputs = forward().inputs;
  const std::size_t outputs = forward().outputs;
  std::vector<float> transposed(source.weights.size());
  for (std::size_t first = 0; first < outputs; first += kPanel) {
    for (std::size_t input = 0; input < inputs; ++input) {
      for (std::size_t output = first; output < first + kPanel; ++output)
        transposed[input * outputs + output] = source.weights[output * inputs + input];
    }
  }
  backward_.pack({transposed, std::vector<float>(inputs), {}, {}});
}

Tensor FrozenLinear::apply(const c10::intrusive_ptr<FrozenLinear>& layer, const Tensor& input,
                           const Tensor& down, const Tensor& up) {
  const auto missing = static_cast<std::int64_t>(round_up(extent(down, 0), kPanel)) - down.size(0);
  if (missing == 0) return AdaptedLinear::apply(input.contiguous(), down, up, layer);
  return AdaptedLinear::apply(input.contiguous(), at::constant_pad_nd(down, {0, 0, 0, missing}),
                              at::constant_pad_nd(up, {0, missing}), layer);
}

Tensor native_linear(const kernels::FloatOps& ops, const Tensor& input, const Tensor& weight,
                     const Tensor& bias) {
  return TunedLinear::apply(input, weight, bias, c10::make_intrusive<TunedLinear::Ops>(ops));
}

Tensor native_attention(const c10::intrusive_ptr<AttentionPlan>& plan, const Tensor& queries,
                        const Tensor& keys, const Tensor& values) {
  return Attention::apply(queries.contiguous(), keys.contiguous(), values.contiguous(), plan);
}

}  // namespace askwell::train
