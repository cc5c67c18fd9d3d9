#include "askwell/kernels/packing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

namespace askwell::kernels {
namespace {

/// The largest sum of one sign in any lane: what must not pass kMaxLaneSum.
float largest_lane_sum(std::span<const float> row) {
  float largest = 0;
  for (std::size_t run = 0; run < row.size(); run += kRun) {
    std::array<float, 4> sums{};
    std::array<float, 4> magnitudes{};
    for (std::size_t step = run; step < run + kRun; step += 4) {
      _Pragma("GCC unroll 1") for (std::size_t k = 0; k < 4; ++k) {
        sums[k] += row[step + k];
        magnitudes[k] += std::abs(row[step + k]);
      }
    }
    for (std::size_t k = 0; k < 4; k += 2) {
      largest = std::max(largest,
                         (magnitudes[k] + magnitudes[k + 1] + std::abs(sums[k] + sums[k + 1])) / 2);
    }
  }
  return largest;
}

/// Rounds `row` to whole multiples of the finest step that keeps the format's bounds.
float round_to_steps(std::span<const float> row, std::span<float> units) {
  constexpr float kRounder = 0x1.8p23F;
  float peak = 0;
  for (const float weight : row) peak = std::max(peak, std::abs(weight));
  float step = std::max({peak / kMaxWeight, largest_lane_sum(row) / (kMaxLaneSum - 1), 1e-30F});
  for (;; step *= 1.005F) {
    for (std::size_t i = 0; i < row.size(); ++i) units[i] = (row[i] / step + kRounder) - kRounder;
    if (largest_lane_sum(units) <= kMaxLaneSum) return step;
  }
}

/// Each input's divisor. It evens out the inputs' sizes against the weights' column norms, since
/// rounding error grows with the product of the two norms. Its random sign keeps a row with a
/// large mean from rotating into one spike.
std::vector<float> balance_inputs(const DenseWeights& source, std::size_t inputs) {
  std::vector<float> balance(inputs);
  for (std::size_t first = 0; first < source.weights.size(); first += inputs) {
    for (std::size_t i = 0; i < inputs; ++i)
      balance[i] += source.weights[first + i] * source.weights[first + i];
  }
  float largest_size = 1e-12F;
  for (const float size : source.input_size) largest_size = std::max(largest_size, std::abs(size));
  std::mt19937 signs(1);
  for (std::size_t i = 0; i < inputs; ++i) {
    const float size = source.input_size.empty()
                           ? 1
                           : std::max(std::abs(source.input_size[i]), largest_size * 1e-4F);
    const float sign = signs() % 2 == 0 ? 1 : -1;
    balance[i] = balance[i] > 0 ? sign * std::sqrt(size / std::sqrt(balance[i])) : 0;
  }
  return balance;
}

void pack_int8(const DenseWeights& source, const Linear& target) {
  const std::size_t inputs = target.inputs;
  const std::vector<float> balance = balance_inputs(source, inputs);
  const std::vector<float> zeros(inputs);
  const std::span<const float> centre = source.input_centre.empty() ? zeros : source.input_centre;
  for (std::size_t i = 0; i < inputs; ++i) {
    const float gain = balance[i] == 0 ? 0 : 1 / balance[i];
    writable(target.input_gain)[i] = gain;
    writable(target.input_offset)[i] = -centre[i] * gain;
  }

  const FloatOps& floats = *choose_kernel().floats;
  std::vector<float> rotated(inputs);
  std::vector<float> units(inputs);
  for (std::size_t output = 0; output < target.outputs; ++output) {
    const float* row = &source.weights[output * inputs];
    floats.rotate(row, balance.data(), zeros.data(), inputs, rotated.data());
    // Both sides are rotated without normalising, which multiplies their product by kStrip.
    const float step = round_to_steps(rotated, units) / kStrip;
    std::int8_t* packed = writable(target.int8);
    int sum = 0;
    double shift = 0;
    for (std::size_t i = 0; i < inputs; ++i) {
      packed[int8_index(i, output, inputs)] = static_cast<std::int8_t>(units[i]);
      sum += static_cast<int>(units[i]);
      shift += static_cast<double>(row[i] * centre[i]);
    }
    writable(target.pair_excess)[output] = pair_excess(packed, output, inputs);
    writable(target.weight_step)[output] = step;
    writable(target.weight_sum)[output] = step * static_cast<float>(sum);
    writable(target.bias)[output] += static_cast<float>(shift);
  }
}

}  // namespace

std::int32_t pair_excess(const std::int8_t* weights, std::size_t output, std::size_t depth) {
  std::int32_t sum = 0;
  for (std::size_t group = 0; group + kPairGroup <= depth; group += kPairGroup) {
    for (std::size_t i = group; i < group + kStrip; ++i) {
      const std::int8_t first = weights[int8_index(i, output, depth)];
      const std::int8_t second = weights[int8_index(i + kStrip, output, depth)];
      sum += first * second + kMaxWeight * (first - second);
    }
  }
  return sum;
}

void pack_linear(const DenseWeights& source, const Linear& target) {
  std::copy(source.bias.begin(), source.bias.end(), writable(target.bias));
  if (target.int8 != nullptr) return pack_int8(source, target);
  for (std::size_t strip = 0; strip < target.outputs; strip += kStrip) {
    for (std::size_t input = 0; input < target.inputs; ++input) {
      for (std::size_t output = strip; output < strip + kStrip; ++output) {
        writable(target.fp32)[fp32_index(input, output, target.inputs)] =
            source.weights[output * target.inputs + input];
      }
    }
  }
}

}  // namespace askwell::kernels
