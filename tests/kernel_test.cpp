#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "askwell/kernels/packing.hpp"

namespace askwell::kernels {
namespace emulated {
void multiply_avx512_paired(const Int8Tile& tile);
std::int32_t pair_inputs_avx512(std::uint8_t* row, std::size_t depth);
void multiply_avx512_vnni(const Int8Tile& tile);
void multiply_avx_vnni(const Int8Tile& tile);
void multiply_avx2(const Int8Tile& tile);
void multiply_neon_dot(const Int8Tile& tile);
}  // namespace emulated

namespace {

/// Calls `test` with each kernel that this CPU runs, and each micro-kernel on SIMDe.
template <class Test>
void for_each_kernel(const Test& test) {
  const FloatOps* floats = choose_kernel("portable").floats;
  std::vector<Kernel> kernels = {
      {"emulated avx512-vnni", true, kStrip, emulated::multiply_avx512_vnni, floats},
      {"emulated avx512-paired", true, 2 * kPanel, emulated::multiply_avx512_paired, floats, 10,
       emulated::pair_inputs_avx512},
      {"emulated avx-vnni", true, kPanel, emulated::multiply_avx_vnni, floats},
      {"emulated avx2", true, kPanel, emulated::multiply_avx2, floats},
      {"emulated neon-dot", true, kPanel, emulated::multiply_neon_dot, floats}};
  kernels.insert(kernels.end(), all_kernels().begin(), all_kernels().end());
  for (const Kernel& kernel : kernels) {
    INFO("kernel ", std::string(kernel.name));
    if (kernel.supported) test(kernel);
  }
}

std::vector<float> normals(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> values(count);
  for (float& value : values) value = normal(random);
  return values;
}

struct PackedLayer {
  PackedLayer(const DenseWeights& source, std::size_t inputs, std::size_t outputs)
      : int8(inputs * outputs), floats(2 * inputs + 3 * outputs), excess(outputs) {
    const float* per_output = &floats[2 * inputs];
    linear = {inputs,
              outputs,
              per_output,
              nullptr,
              int8.data(),
              floats.data(),
              &floats[inputs],
              per_output + outputs,
              per_output + 2 * outputs,
              excess.data()};
    pack_linear(source, linear);
  }

  [[nodiscard]] std::vector<float> apply(const Kernel& kernel,
                                         const std::vector<float>& input) const {
    const std::size_t rows = input.size() / linear.inputs;
    std::vector<float> rotated(linear.inputs);
    std::vector<std::uint8_t> quantized(quantized_size(rows, linear.inputs));
    std::vector<RowScale> scales(rows);
    for (std::size_t row = 0; row < rows; ++row)
      scales[row] =
          quantize_row(kernel, linear, input.data(), row, rotated.data(), quantized.data());
    std::vector<float> output(rows * linear.outputs);
    apply_strips(kernel, linear, {rows, nullptr, quantized.data(), scales.data()}, Activation::none,
                 0, linear.outputs / kStrip, output.data());
    return output;
  }

  std::vector<std::int8_t> int8;
  std::vector<float> floats;
  std::vector<std::int32_t> excess;
  Linear linear;
};

constexpr std::size_t kMostRows = 32;

/// Every kernel must give the sums of the plain scalar loop, exactly.
void check_exact(const std::vector<std::uint8_t>& activations,
                 const std::vector<std::int8_t>& weights) {
  const std::size_t depth = weights.size() / kStrip;
  std::vector<std::int32_t> expected(kMostRows * kStrip);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t k = 0; k < depth; ++k) {
      expected[i] +=
          activations[i / kStrip * depth + k] * weights[int8_index(k, i % kStrip, depth)];
    }
  }
  std::vector<std::int32_t> excess;
  for (std::size_t column = 0; column < kStrip; ++column)
    excess.push_back(pair_excess(weights.data(), column, depth));
  for_each_kernel([&](const Kernel& kernel) {
    REQUIRE(kernel.tile_rows <= kMostRows);
    std::vector<std::uint8_t> inputs;
    for (std::size_t first = 0; first < kMostRows; first += kernel.row_group) {
      for (std::size_t strip = 0; strip < depth; strip += kStrip) {
        for (std::size_t row = first; row < first + kernel.row_group; ++row)
          std::copy_n(&activations[row * depth + strip], kStrip, std::back_inserter(inputs));
      }
    }
    std::vector<RowScale> scales(kMostRows);
    for (std::size_t row = 0; row < kMostRows && kernel.pair_inputs != nullptr; ++row)
      scales[row].pair_excess = kernel.pair_inputs(&inputs[row * depth], depth);
    for (std::size_t rows = 1; rows <= kernel.tile_rows; ++rows) {
      Buffer<std::int32_t> sums;
      const std::size_t written = round_up(rows, kernel.row_group) * kStrip;
      std::fill_n(sums.reserve(written), written, -1);
      if (kernel.before_tiles != nullptr) kernel.before_tiles();
      for (std::size_t column = 0; column < kStrip; column += kernel.tile_columns) {
        kernel.multiply_tile({rows, depth, inputs.data(), &weights[column * depth],
                              sums.data() + column, weights.data(), scales.data(),
                              &excess[column]});
      }
      if (kernel.after_tiles != nullptr) kernel.after_tiles();
      CHECK(std::equal(sums.data(), sums.data() + rows * kStrip, expected.begin()));
    }
  });
}

double relative_error(const std::vector<float>& values, const std::vector<double>& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    error += std::pow(values[i] - expected[i], 2);
    size += std::pow(expected[i], 2);
  }
  return std::sqrt(error / size);
}

TEST_CASE("the largest activations times the largest weights do not overflow") {
  constexpr std::size_t kDepth = 192;
  std::vector<std::int8_t> weights(kDepth * kStrip);
  for (std::size_t column = 0; column < kStrip; ++column) {
    for (std::size_t run = 0; run < kDepth; run += kRun) {
      for (std::size_t lane = 0; lane < 4; lane += 2) {
        const int sign = (column >> (lane / 2)) % 2 == 0 ? 1 : -1;
        const std::size_t at = run + lane + column / 4 % 6 * 4;
        for (const std::size_t k : {at, at + 1, at + 4, at + 5})
          weights[int8_index(k, column, kDepth)] = static_cast<std::int8_t>(sign * kMaxWeight);
        weights[int8_index(at + 8, column, kDepth)] =
            static_cast<std::int8_t>(sign * (kMaxLaneSum - 4 * kMaxWeight));
      }
    }
  }
  check_exact(std::vector<std::uint8_t>(kMostRows * kDepth, kMaxActivation), weights);
  check_exact(std::vector<std::uint8_t>(kMostRows * kDepth, 0), weights);
}

TEST_CASE("packed weights cannot overflow, even with the worst input for them") {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const std::size_t depth = kStrip * (1 + seed % 3 * 3);
    std::vector<float> weights = normals(depth * kStrip, seed);
    // One weight a row rotates into equal magnitudes everywhere: the hardest case for the bound.
    if (seed >= 3) {
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = i % depth == i / depth ? 1 : 0;
    }
    const PackedLayer layer({weights, {}, {}, {}}, depth, kStrip);
    for (std::size_t column = 0; column < kStrip; ++column) {
      std::vector<int> sums(depth / kRun * 4);
      for (std::size_t k = 0; k < depth; ++k) {
        const std::int8_t weight = layer.int8[int8_index(k, column, depth)];
        REQUIRE(std::abs(weight) <= kMaxWeight);
        sums[k / kRun * 4 + (k & 2) + (weight < 0 ? 1 : 0)] += std::abs(weight);
      }
      REQUIRE(*std::max_element(sums.begin(), sums.end()) <= kMaxLaneSum);
    }
    std::mt19937 random(seed);
    std::vector<std::uint8_t> activations(kMostRows * depth);
    for (std::size_t i = 0; i < activations.size(); ++i) {
      const bool positive = layer.int8[int8_index(i % depth, i / depth, depth)] > 0;
      const std::size_t worst = positive ? kMaxActivation : 0;
      activations[i] = static_cast<std::uint8_t>(i / depth % 2 == 0 ? worst : random() % 128);
    }
    check_exact(activations, layer.int8);
  }
}

TEST_CASE("int8 stays close to fp32 when one channel is 80 times the rest") {
  constexpr std::size_t kInputs = 256;
  constexpr std::size_t kOutputs = 128;
  constexpr std::size_t kRows = 77;
  constexpr std::size_t kOutlier = 77;
  std::vector<float> weights = normals(kInputs * kOutputs, 1);
  std::vector<float> input = normals(kRows * kInputs, 2);
  const std::vector<float> bias = normals(kOutputs, 3);
  // As in BERT, the huge channel carries little: the answer lies in the others.
  for (std::size_t i = kOutlier; i < weights.size(); i += kInputs) weights[i] /= 80;
  for (std::size_t i = kOutlier; i < input.size(); i += kInputs) input[i] *= 80;
  std::vector<double> expected(kRows * kOutputs);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const float* row = &input[i / kOutputs * kInputs];
    expected[i] = std::inner_product(row, row + kInputs, &weights[i % kOutputs * kInputs],
                                     double{bias[i % kOutputs]});
  }
  std::vector<float> sizes(kInputs, 1);
  sizes[kOutlier] = 80;
  const std::vector<float> centres = normals(kInputs, 4);
  const PackedLayer unwarned({weights, bias, {}, {}}, kInputs, kOutputs);
  const PackedLayer after_norm({weights, bias, sizes, centres}, kInputs, kOutputs);
  for_each_kernel([&](const Kernel& kernel) {
    CHECK(relative_error(unwarned.apply(kernel, input), expected) < 0.03);
    CHECK(relative_error(after_norm.apply(kernel, input), expected) < 0.03);
    CHECK(unwarned.apply(kernel, std::vector<float>(kInputs)) == bias);
  });
}

TEST_CASE("the fp32 product matches a scalar one at every remainder") {
  std::mt19937 random(5);
  for (unsigned round = 0; round < 30; ++round) {
    const std::size_t rows = 1 + random() % 20;
    const std::size_t columns = kPanel * (1 + random() % 8);
    const std::size_t depth = 1 + random() % 300;
    const std::vector<float> a = normals(rows * depth, round);
    const std::vector<float> b = normals(depth * columns, round + 100);
    std::vector<double> expected(rows * columns);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      for (std::size_t k = 0; k < depth; ++k)
        expected[i] += a[i / columns * depth + k] * b[k * columns + i % columns];
    }
    for_each_kernel([&](const Kernel& kernel) {
      std::vector<float> c(expected.size(), 9);
      kernel.floats->multiply(
          {rows, columns, depth, a.data(), depth, b.data(), columns, c.data(), columns});
      CHECK(relative_error(c, expected) < 1e-5);
    });
  }
}

TEST_CASE("attention matches a scalar one, whatever the scratch memory held") {
  constexpr std::size_t kWidth = 32;
  for (const std::size_t tokens : {1, 5, 16, 17, 25, 33, 48, 49, 70, 90, 128}) {
    const bool by_key = tokens % 5 == 0;
    const std::vector<float> q = normals(tokens * kWidth, 1);
    const std::vector<float> k = normals(tokens * kWidth, 2);
    const std::vector<float> v = normals(tokens * kWidth, 3);
    const std::vector<float> bias = normals(2 * tokens + kPanel, 4);
    std::vector<double> expected(tokens * kWidth);
    for (std::size_t i = 0; i < tokens; ++i) {
      double total = 0;
      for (std::size_t j = 0; j < tokens; ++j) {
        const float* query = &q[i * kWidth];
        const double weight =
            std::exp(0.5 * std::inner_product(query, query + kWidth, &k[j * kWidth], 0.0) +
                     bias[by_key ? j : tokens + j - i]);
        total += weight;
        for (std::size_t d = 0; d < kWidth; ++d)
          expected[i * kWidth + d] += weight * v[j * kWidth + d];
      }
      for (std::size_t d = 0; d < kWidth; ++d) expected[i * kWidth + d] /= total;
    }
    for_each_kernel([&](const Kernel& kernel) {
      const auto error_of = [&](const auto& attend) {
        std::vector<float> scratch(attention_scratch(tokens, kWidth), NAN);
        std::vector<float> output(expected.size());
        attend({tokens, kWidth, q.data(), k.data(), v.data(), kWidth, 0.5F,
                by_key ? nullptr : &bias[tokens], output.data(), kWidth, bias.data()},
               scratch.data());
        return relative_error(output, expected);
      };
      CHECK(error_of(kernel.floats->attend) < 1e-5);
      CHECK(error_of(kernel.floats->attend_quickly) < (kernel.name == "amx" ? 1e-2 : 1e-3));
    });
  }
}

TEST_CASE("16-bit attention does not overflow when every value is the largest") {
  constexpr std::size_t kTokens = 512;
  for (const std::size_t width : {32, 64, 128}) {
    const std::vector<float> same(kTokens * width, -3);
    // The first key alone agrees with the queries, and a sum that wrapped would turn that around.
    std::vector<float> keys(same.size(), 3);
    std::fill_n(keys.begin(), width, -3);
    for_each_kernel([&](const Kernel& kernel) {
      std::vector<float> scratch(attention_scratch(kTokens, width));
      std::vector<float> output(same.size());
      for (const float* used : {same.data(), std::as_const(keys).data()}) {
        kernel.floats->attend_quickly(
            {kTokens, width, same.data(), used, used, width, 1, nullptr, output.data(), width},
            scratch.data());
        CHECK(relative_error(output, std::vector<double>(output.size(), -3)) < 1e-3);
      }
    });
  }
}

TEST_CASE("GELU and LayerNorm match their definitions") {
  const std::vector<float> zeros(kStrip);
  const std::vector<float> ones(kStrip, 1);
  for_each_kernel([&](const Kernel& kernel) {
    std::vector<float> values(kStrip * 20);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i) / 64 - 10;
    std::vector<float> activated = values;
    kernel.floats->finish_strip({kStrip, kStrip, zeros.data()}, 0, {20}, nullptr, Activation::gelu,
                                activated.data());
    for (std::size_t i = 0; i < values.size(); ++i) {
      REQUIRE(std::abs(activated[i] - values[i] * std::erfc(-values[i] / std::sqrt(2.0)) / 2) <
              3e-6);
    }
    // An int8 layer's is rougher. Its sums are zero here, so each row's `low` is the input.
    Buffer<std::int32_t> sums;
    std::fill_n(sums.reserve(kStrip), kStrip, 0);
    const Linear int8{.inputs = kStrip,
                      .outputs = kStrip,
                      .bias = zeros.data(),
                      .weight_step = ones.data(),
                      .weight_sum = ones.data()};
    for (const float value : values) {
      const RowScale scale{value, 1, 0};
      kernel.floats->finish_strip(int8, 0, {.rows = 1, .scales = &scale}, sums.data(),
                                  Activation::gelu, activated.data());
      REQUIRE(std::abs(activated[0] - value * std::erfc(-value / std::sqrt(2.0)) / 2) < 2e-3);
    }

    std::vector<float> row(kStrip);
    row[0] = 1000;
    row[1] = 1002;
    row[2] = 1004;
    kernel.floats->add_and_normalize(row.data(), zeros.data(),
                                     {3, 1e-12F, ones.data(), zeros.data()});
    CHECK(relative_error({row[0], row[1], row[2], row[3]},
                         {-std::sqrt(1.5), 0, std::sqrt(1.5), 0}) < 1e-5);
  });
}

TEST_CASE("a kernel is chosen by name, and an unknown one is refused") {
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.supported) CHECK(&choose_kernel(kernel.name) == &kernel);
  }
  CHECK_THROWS_AS(choose_kernel("abacus"), std::runtime_error);
#ifdef __aarch64__
  MESSAGE("fastest kernel: ", std::string(choose_kernel().name));
#endif
}

}  // namespace
}  // namespace askwell::kernels
