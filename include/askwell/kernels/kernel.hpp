#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "askwell/support/buffer.hpp"

/// The arithmetic under the encoder. Kernels know nothing of models, and each computes a row of
/// output from the matching row of input alone. docs/architecture.md explains the int8 format.
namespace askwell::kernels {

/// Rows are padded with zeros to whole strips, so that no kernel has a remainder loop.
inline constexpr std::size_t kStrip = 64;
/// The columns of an int8 panel, and the unit that attention heads are padded to.
inline constexpr std::size_t kPanel = 16;
/// The rows that most micro-kernels keep in registers.
inline constexpr std::size_t kTileRows = 6;
/// The inputs whose products may be summed in 16 bits: two lanes of 16 products.
inline constexpr std::size_t kRun = 32;
/// Quantised activations lie in [0, kMaxActivation].
inline constexpr int kMaxActivation = 127;
/// In a lane, the positive weights sum to at most this, and so do the negative ones.
inline constexpr int kMaxLaneSum = 32767 / kMaxActivation;
/// The largest magnitude of a weight: added to an activation, it still fits in a byte.
inline constexpr int kMaxWeight = 64;
/// In each whole group of this many inputs, a kernel may pair the first strip with the second.
inline constexpr std::size_t kPairGroup = 3 * kStrip;

constexpr std::size_t padded(std::size_t width) { return round_up(width, kStrip); }

/// Where a weight lies among int8 panels of `depth` inputs.
constexpr std::size_t int8_index(std::size_t input, std::size_t output, std::size_t depth) {
  return (output / kPanel * depth + input / 4 * 4) * kPanel + output % kPanel * 4 + input % 4;
}
/// Where a weight lies among fp32 strips of `depth` inputs.
constexpr std::size_t fp32_index(std::size_t input, std::size_t output, std::size_t depth) {
  return (output / kStrip * depth + input) * kStrip + output % kStrip;
}

enum class Activation { none, gelu, gelu_tanh, relu };

/// A packed y = Wx + b. Both widths are padded. One of `fp32` and `int8` is set.
struct Linear {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  const float* bias = nullptr;
  const float* fp32 = nullptr;
  const std::int8_t* int8 = nullptr;
  const float* input_gain = nullptr;  ///< Inputs become x * gain + offset, then are rotated.
  const float* input_offset = nullptr;
  const float* weight_step = nullptr;         ///< Per output: the value of one int8 unit.
  const float* weight_sum = nullptr;          ///< Per output: the sum of its weights.
  const std::int32_t* pair_excess = nullptr;  ///< Per output: what pairing adds to its sums.
};

struct LayerNorm {
  std::size_t width = 0;  ///< Before padding.
  float epsilon = 0;
  const float* gain = nullptr;
  const float* bias = nullptr;
};

/// A quantised row stands for `low + step * value`.
struct RowScale {
  float low;
  float step;
  std::int32_t pair_excess;  ///< What pairing adds to the row's sums.
};

/// The input of a Linear: `values` for fp32, the other two for int8.
struct LinearInput {
  std::size_t rows = 0;
  const float* values = nullptr;
  const std::uint8_t* quantized = nullptr;
  const RowScale* scales = nullptr;
};

/// C = AB, row-major. `columns` is a multiple of kPanel.
struct Product {
  std::size_t rows, columns, depth;
  const float* a;
  std::size_t a_stride;
  const float* b;
  std::size_t b_stride;
  float* c;
  std::size_t c_stride;
  bool accumulate = false;  ///< Add to C.
};

/// One head of one sequence. `width` is a multiple of kPanel.
struct AttentionHead {
  std::size_t tokens, width;
  const float* queries;
  const float* keys;
  const float* values;
  std::size_t input_stride;
  float scale;
  /// Null, or what is added to a score, indexed by key position minus query position.
  const float* distance_bias;
  float* output;
  std::size_t output_stride;
  /// Without a distance bias: null, or what is added to every score of each key.
  const float* key_bias = nullptr;
};

inline constexpr std::size_t kAttentionRows = 4 * kTileRows;
inline constexpr std::size_t kMaxAttentionRows = 32;

/// The floats of scratch memory that attending needs.
constexpr std::size_t attention_scratch(std::size_t tokens, std::size_t width) {
  return padded(tokens) * (2 * width + kMaxAttentionRows);
}

/// The gradient of a head's output, and where those of its inputs go. Strides are the head's.
struct AttentionGradients {
  const float* output;
  float* queries;
  float* keys;
  float* values;
};

inline constexpr std::size_t kGradientRows = 8 * kTileRows;

/// The floats of scratch memory that `attend_backward` needs.
constexpr std::size_t gradient_scratch(std::size_t tokens, std::size_t width) {
  return padded(tokens) * (5 * width + 2 * kGradientRows) + kGradientRows * width;
}

/// Float operations for one instruction set. Widths are padded unless they say otherwise.
struct FloatOps {
  void (*multiply)(const Product& product);
  void (*attend)(const AttentionHead& head, float* scratch);
  /// The same on 16-bit products, where those are faster: to 4 digits, or to 2 with AMX.
  void (*attend_quickly)(const AttentionHead& head, float* scratch);
  /// `head.output` must hold what `attend` wrote.
  void (*attend_backward)(const AttentionHead& head, const AttentionGradients& gradients,
                          float* scratch);
  /// row = LayerNorm(row + addend). `addend` may be null.
  void (*add_and_normalize)(float* row, const float* addend, const LayerNorm& norm);
  /// out = share * row + (1 - share) * out.
  void (*blend)(const float* row, float share, std::size_t width, float* out);
  /// Any width.
  float (*dot)(const float* a, const float* b, std::size_t width);
  /// The dot product of `vector` with each of `count` int8 rows.
  void (*dot_rows)(const float* vector, const std::int8_t* rows, std::size_t width,
                   std::size_t count, float* out);
  /// out = H(row * gain + offset), with H the unnormalised Hadamard transform of each strip.
  void (*rotate)(const float* row, const float* gain, const float* offset, std::size_t width,
                 float* out);
  /// Each strip is written `stride` bytes after the last.
  RowScale (*quantize)(const float* row, std::size_t width, std::uint8_t* out, std::size_t stride);
  /// Turns a strip of sums (null for fp32, where they are already in `out`) into outputs.
  void (*finish_strip)(const Linear& linear, std::size_t column, const LinearInput& input,
                       const std::int32_t* sums, Activation activation, float* out);
};

/// Exact integer products of up to `Kernel::tile_rows` rows with `Kernel::tile_columns` columns.
struct Int8Tile {
  std::size_t rows, depth;
  const std::uint8_t* activations;  ///< `depth` a row.
  const std::int8_t* panels;
  std::int32_t* sums;           ///< kStrip a row, aligned.
  const std::int8_t* upcoming;  ///< Null, or a panel worth prefetching.
  const RowScale* scales;
  const std::int32_t* pair_excess;  ///< Of each column.
};

struct Kernel {
  std::string_view name;
  bool supported;  ///< By this CPU.
  std::size_t tile_columns;
  void (*multiply_tile)(const Int8Tile& tile);
  const FloatOps* floats;
  std::size_t tile_rows = kTileRows;
  /// Null, or rewrites a quantised row for `multiply_tile` and returns its `pair_excess`.
  std::int32_t (*pair_inputs)(std::uint8_t* row, std::size_t depth) = nullptr;
  /// The rows that share one read of the weights. More would crowd the second cache.
  std::size_t block_rows = 130;
  /// Quantised rows lie in groups of this many, a strip of each in turn. A tile reads and writes
  /// whole groups.
  std::size_t row_group = 1;
  /// Null, or what a thread calls around its tiles.
  void (*before_tiles)() = nullptr;
  void (*after_tiles)() = nullptr;
};

/// The kernels of this build, fastest first.
std::span<const Kernel> all_kernels();

/// The named kernel, else the one that $ASKWELL_KERNEL names, else the fastest supported.
const Kernel& choose_kernel(std::string_view name = {});

inline constexpr std::size_t kMaxRowGroup = 16;

/// The bytes that any kernel needs for quantised rows.
constexpr std::size_t quantized_size(std::size_t rows, std::size_t width) {
  return round_up(rows, kMaxRowGroup) * width;
}

/// Makes one row of an int8 layer's input from one of `rows`. `scratch` holds a row.
RowScale quantize_row(const Kernel& kernel, const Linear& linear, const float* rows,
                      std::size_t row, float* scratch, std::uint8_t* quantized);

/// The most rows that one call of `apply_strips` takes.
inline constexpr std::size_t kMaxBlockRows = 192;

/// Computes strips [first, last) of `activation(linear(input))` into rows of `linear.outputs`.
void apply_strips(const Kernel& kernel, const Linear& linear, const LinearInput& input,
                  Activation activation, std::size_t first, std::size_t last, float* output);

}  // namespace askwell::kernels
