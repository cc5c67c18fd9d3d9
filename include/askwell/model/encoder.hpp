#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "askwell/kernels/kernel.hpp"
#include "askwell/model/batch.hpp"
#include "askwell/model/model.hpp"
#include "askwell/model/places.hpp"
#include "askwell/support/cancellation.hpp"
#include "askwell/support/thread_pool.hpp"

namespace askwell {

struct SessionOptions {
  std::size_t threads = 0;  ///< 0: the cores that the process may use.
  std::string kernel{};     ///< Empty: $ASKWELL_KERNEL, else the fastest that the CPU runs.
};

/// Runs the transformer somewhere else than on askwell's kernels, such as on a GPU.
class Accelerator {
 public:
  virtual ~Accelerator() = default;
  /// Writes each row's final vector, `stride` floats apart.
  virtual void run(const Batch& batch, float* output, std::size_t stride) = 0;
  [[nodiscard]] virtual std::size_t preferred_rows() const = 0;
};

/// Spares the encoder work, by merging neighbouring rows whose own outputs will not be needed.
class RowMerger {
 public:
  virtual ~RowMerger() = default;
  /// Called after each layer's attention, with a zero for each place. It sets those that should
  /// join the place before them, and never a sequence's first.
  virtual void choose(std::size_t layer, std::span<std::uint8_t> joins) = 0;
};

/// Runs a model's transformer. It owns threads and scratch memory, so one thread uses it at a time.
/// A token's output does not depend on the other sequences or on the number of threads.
class Encoder {
 public:
  explicit Encoder(std::shared_ptr<const Model> model, const SessionOptions& options = {})
      : model_(std::move(model)),
        kernel_(&kernels::choose_kernel(options.kernel)),
        pool_(options.threads),
        scratch_(pool_.size()) {
    if (!model_) fail(ErrorCode::invalid_argument, "the model is null");
  }

  /// Allocates only for a batch larger than any before it. An accelerator ignores `merger`, and so
  /// does a model that attends by distance, which merging would change.
  void run(const Batch& batch, const Cancellation* cancellation = nullptr,
           RowMerger* merger = nullptr) {
    prepare(batch);
    const std::vector<LayerWeights>& layers = model_->weights().layers;
    throw_if_cancelled(cancellation);
    if (accelerator_) return accelerator_->run(batch, hidden_.data(), hidden_stride());
    for_each_block([&](const Block& block) {
      embed(block, batch);
      project_for_attention(block, layers.front());
    });
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      throw_if_cancelled(cancellation);
      attend();
      if (merger != nullptr && config().distance_buckets == 0) merge(*merger, layer);
      // Only attention looks across rows, so a block runs from one attention to the next.
      for_each_block([&](const Block& block) {
        finish_layer(block, layers[layer]);
        if (layer + 1 < layers.size()) project_for_attention(block, layers[layer + 1]);
      });
    }
  }

  /// `accelerator` must have been made from the same model. Null goes back to the kernels.
  void offload(std::unique_ptr<Accelerator> accelerator) { accelerator_ = std::move(accelerator); }

  [[nodiscard]] const Places& places() const { return places_; }

  /// The final vector of a row of the last batch. For a RowMerger, the layer's input.
  [[nodiscard]] std::span<const float> output(std::size_t row) const {
    return {hidden_.data() + places_.of(row) * hidden_stride(), config().hidden};
  }
  /// For a RowMerger: what a row's attention heads gathered.
  [[nodiscard]] std::span<const float> context(std::size_t row) const {
    return {context_.data() + places_.of(row) * context_stride(), config().attention_width()};
  }

  /// Refuses a value computed from the output if the model's arithmetic overflowed.
  void check_finite(float value) const {
    if (!std::isfinite(value))
      fail(ErrorCode::bad_file, "{}: its weights overflow", model_->name());
  }

  /// The rows that keep every thread busy. More in one batch only cost memory.
  [[nodiscard]] std::size_t preferred_rows() const {
    return accelerator_ ? accelerator_->preferred_rows() : 384 * pool_.size();
  }

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const kernels::Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] ThreadPool& threads() { return pool_; }

 private:
  /// Below this many rows a thread, reading every weight on every thread costs more than it saves.
  static constexpr std::size_t kMinRowsPerThread = 48;

  struct Scratch {
    Buffer<std::int16_t> word;
    Buffer<float> rotated;
    Buffer<std::uint8_t> quantized;
    Buffer<kernels::RowScale> scales;
    Buffer<float> expanded;
    Buffer<float> projected;
    Buffer<float> attention;
  };

  /// Consecutive rows. One thread works on them, or, if `shared`, all threads do at every step.
  struct Block {
    std::size_t first;
    std::size_t rows;
    std::size_t worker;
    bool shared;
  };

  [[nodiscard]] const EncoderConfig& config() const { return model_->config().encoder; }
  [[nodiscard]] const kernels::FloatOps& floats() const { return *kernel_->floats; }
  [[nodiscard]] std::size_t hidden_stride() const { return kernels::padded(config().hidden); }
  [[nodiscard]] std::size_t qkv_stride() const {
    return kernels::padded(3 * config().attention_width());
  }
  [[nodiscard]] std::size_t context_stride() const {
    return kernels::padded(config().attention_width());
  }

  void prepare(const Batch& batch) {
    const std::size_t rows = batch.rows().size();
    if (batch.first_row(batch.sequences()) != rows) {
      fail(ErrorCode::invalid_argument, "the batch's last sequence was not ended");
    }
    std::size_t longest = 0;
    for (const Batch::Row& row : batch.rows()) {
      if (row.id >= config().vocabulary)
        fail(ErrorCode::invalid_argument, "no token has the id {}", row.id);
      if (const Mark mark = std::max(row.marks[0], row.marks[1]);
          mark != 0 && (mark >= kMarks || model_->config().reader.marks.empty())) {
        fail(ErrorCode::invalid_argument, "{} has no mark {}", model_->name(), mark);
      }
      longest = std::max<std::size_t>(longest, row.position + 1);
    }
    if (longest > config().max_tokens) {
      fail(ErrorCode::invalid_argument,
           "a sequence of {} tokens is longer than the {} positions of {}", longest,
           config().max_tokens, model_->name());
    }
    places_.reset(batch);
    joins_.reserve(rows);
    hidden_.reserve(rows * hidden_stride());
    qkv_.reserve(rows * qkv_stride());
    context_.reserve(rows * context_stride());
    const std::size_t block = std::min(rows, kernel_->block_rows);
    const std::size_t widest = kernels::padded(
        std::max({config().intermediate, config().attention_width(), config().embedding}));
    for (Scratch& scratch : scratch_) {
      scratch.word.reserve(config().embedding);
      scratch.rotated.reserve(widest);
      scratch.quantized.reserve(kernels::quantized_size(block, widest));
      scratch.scales.reserve(block);
      scratch.expanded.reserve(block * widest);
      scratch.projected.reserve(block * hidden_stride());
      scratch.attention.reserve(kernels::attention_scratch(longest, config().padded_head_width()));
    }
  }

  template <class Work>
  void for_each_block(const Work& work) {
    const std::size_t rows = places_.size();
    const std::size_t group = kernel_->row_group;
    const std::size_t groups = divide_up(rows, group);
    const std::size_t blocks = divide_up(groups, kernel_->block_rows / group);
    const auto run = [&](std::size_t begin, std::size_t end, std::size_t worker, bool shared) {
      work(Block{begin * group, std::min(rows, end * group) - begin * group, worker, shared});
    };
    if (rows >= kMinRowsPerThread * pool_.size()) {
      pool_.run_ranges(groups, round_up(blocks, pool_.size()),
                       [&](std::size_t begin, std::size_t end, std::size_t worker) {
                         run(begin, end, worker, false);
                       });
      return;
    }
    for (std::size_t i = 0; i < blocks; ++i)
      run(i * groups / blocks, (i + 1) * groups / blocks, 0, true);
  }

  /// Calls `work(begin, end, worker)` over [0, count), on the threads that the block has.
  template <class Work>
  void split(const Block& block, std::size_t count, const Work& work) {
    if (block.shared) {
      pool_.run_ranges(count, pool_.size(), work);
    } else {
      work(0, count, block.worker);
    }
  }

  /// output = activation(linear(input)). `prepare_row(row)` first makes each row of the input.
  template <class PrepareRow>
  void apply(const Block& block, const kernels::Linear& linear, const float* input,
             kernels::Activation activation, float* output, const PrepareRow& prepare_row) {
    std::uint8_t* quantized = scratch_[block.worker].quantized.data();
    kernels::RowScale* scales = scratch_[block.worker].scales.data();
    split(block, block.rows, [&](std::size_t begin, std::size_t end, std::size_t worker) {
      float* rotated = scratch_[worker].rotated.data();
      for (std::size_t row = begin; row < end; ++row) {
        prepare_row(row);
        if (linear.int8 == nullptr) continue;
        scales[row] = kernels::quantize_row(*kernel_, linear, input, row, rotated, quantized);
      }
    });
    split(block, linear.outputs / kernels::kStrip,
          [&](std::size_t first, std::size_t last, std::size_t) {
            kernels::apply_strips(*kernel_, linear, {block.rows, input, quantized, scales},
                                  activation, first, last, output);
          });
  }

  void apply(const Block& block, const kernels::Linear& linear, const float* input, float* output) {
    apply(block, linear, input, kernels::Activation::none, output, [](std::size_t) {});
  }

  void embed(const Block& block, const Batch& batch) {
    const Weights& weights = model_->weights();
    const bool projects = config().embedding != config().hidden;
    float* hidden = hidden_.data() + block.first * hidden_stride();
    float* embedded = projects ? scratch_[block.worker].expanded.data() : hidden;
    split(block, block.rows, [&](std::size_t begin, std::size_t end, std::size_t worker) {
      for (std::size_t row = begin; row < end; ++row) {
        embed_row(batch.rows()[block.first + row], scratch_[worker],
                  embedded + row * kernels::padded(config().embedding));
      }
    });
    if (projects) apply(block, weights.embedding_projection, embedded, hidden);
  }

  void embed_row(const Batch::Row& row, Scratch& scratch, float* out) const {
    const Weights& weights = model_->weights();
    const std::size_t width = config().embedding;
    const float* position = weights.positions + row.position * width;
    if (weights.words_fp32 != nullptr) {
      const float* word = weights.words_fp32 + row.id * width;
      for (std::size_t i = 0; i < width; ++i) out[i] = word[i] + position[i];
    } else {
      const std::int16_t* word = model_->read_word(row.id, scratch.word.data());
      const float step = weights.word_steps[row.id];
      for (std::size_t i = 0; i < width; ++i)
        out[i] = static_cast<float>(word[i]) * step + position[i];
    }
    if (config().segments != 0) {
      const float* segment =
          weights.segments + std::min<std::size_t>(row.segment, config().segments - 1) * width;
      for (std::size_t i = 0; i < width; ++i) out[i] += segment[i];
    }
    for (const Mark mark : row.marks) {
      if (mark == 0) continue;
      const float* vector = &model_->config().reader.marks[mark * width];
      for (std::size_t i = 0; i < width; ++i) out[i] += vector[i];
    }
    std::fill(out + width, out + kernels::padded(width), 0.0F);
    floats().add_and_normalize(out, nullptr, weights.embedding_norm);
  }

  void project_for_attention(const Block& block, const LayerWeights& layer) {
    apply(block, layer.query_key_value, hidden_.data() + block.first * hidden_stride(),
          qkv_.data() + block.first * qkv_stride());
  }

  void attend() {
    constexpr std::size_t kTasksPerThread = 6;
    const std::size_t heads = config().heads;
    pool_.run_ranges(places_.sequences() * heads, kTasksPerThread * pool_.size(),
                     [&](std::size_t begin, std::size_t end, std::size_t worker) {
                       for (std::size_t i = begin; i < end; ++i) {
                         attend_head(places_.first(i / heads), places_.length(i / heads), i % heads,
                                     worker);
                       }
                     });
  }

  void attend_head(std::size_t first, std::size_t tokens, std::size_t head, std::size_t worker) {
    const Weights& weights = model_->weights();
    const std::size_t width = config().padded_head_width();
    const float* queries = qkv_.data() + first * qkv_stride() + head * width;
    const float* bias = weights.distance_bias;
    if (bias != nullptr) bias += head * weights.distance_bias_width + config().max_tokens;
    const auto attend =
        model_->precision() == Precision::int8 ? floats().attend_quickly : floats().attend;
    attend({.tokens = tokens,
            .width = width,
            .queries = queries,
            .keys = queries + config().attention_width(),
            .values = queries + 2 * config().attention_width(),
            .input_stride = qkv_stride(),
            .scale = 1 / std::sqrt(static_cast<float>(config().head_width())),
            .distance_bias = bias,
            .output = context_.data() + first * context_stride() + head * width,
            .output_stride = context_stride(),
            .key_bias = places_.log_sizes(first)},
           scratch_[worker].attention.data());
  }

  void merge(RowMerger& merger, std::size_t layer) {
    const std::span joins(joins_.data(), places_.size());
    std::ranges::fill(joins, 0);
    merger.choose(layer, joins);
    if (std::ranges::count(joins, 1) == 0) return;
    places_.merge(joins, [&](std::size_t from, std::size_t to, float share) {
      const auto blend = [&](float* rows, std::size_t stride) {
        floats().blend(rows + from * stride, share, stride, rows + to * stride);
      };
      blend(hidden_.data(), hidden_stride());
      blend(context_.data(), context_stride());
    });
  }

  void finish_layer(const Block& block, const LayerWeights& layer) {
    const std::size_t stride = hidden_stride();
    float* hidden = hidden_.data() + block.first * stride;
    float* projected = scratch_[block.worker].projected.data();
    float* expanded = scratch_[block.worker].expanded.data();
    const auto add_residual = [&](std::size_t row, const kernels::LayerNorm& norm) {
      floats().add_and_normalize(hidden + row * stride, projected + row * stride, norm);
    };
    apply(block, layer.attention_output, context_.data() + block.first * context_stride(),
          projected);
    apply(block, layer.expand, hidden, config().activation, expanded,
          [&](std::size_t row) { add_residual(row, layer.attention_norm); });
    apply(block, layer.contract, expanded, projected);
    split(block, block.rows, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t row = begin; row < end; ++row) add_residual(row, layer.output_norm);
    });
  }

  std::shared_ptr<const Model> model_;
  const kernels::Kernel* kernel_;
  std::unique_ptr<Accelerator> accelerator_;
  ThreadPool pool_;
  std::vector<Scratch> scratch_;
  Places places_;
  Buffer<std::uint8_t> joins_;
  Buffer<float> hidden_;
  Buffer<float> qkv_;
  Buffer<float> context_;
};

}  // namespace askwell
