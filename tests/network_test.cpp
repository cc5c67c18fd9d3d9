// The libtorch encoder against the native one, and askwell's gradients against libtorch's own.

#include "train/network.hpp"

#include <numeric>

#include "askwell/support/random.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"
#include "train/parameters.hpp"

namespace askwell::train::network_suite {
namespace {

using test::TempDirectory;
using test::TinyModel;

Batch random_batch(std::initializer_list<std::size_t> lengths, bool marked) {
  Random random(3, 0);
  const auto mark = [&] { return static_cast<Mark>(marked ? random.below(kMarks) : 0); };
  Batch batch;
  for (const std::size_t length : lengths) {
    for (std::size_t i = 0; i < length; ++i)
      batch.add(static_cast<TokenId>(4 + random.below(80)), i > length / 3 ? 1 : 0,
                {mark(), mark()});
    batch.end_sequence();
  }
  return batch;
}

/// An adapter with marks and both heads, none of them zero.
Parameters lively_parameters(const StartingModel& start, std::size_t rank) {
  Parameters parameters = adapter_parameters(start, rank, 1e-3, 1);
  add_reader_parameters(start, {true, true, true}, 1, 1, parameters);
  Random random(4, 0);
  for (auto& [name, array] : parameters.values) {
    const std::size_t first = name == kMarksTensor ? array.shape[1] : 0;
    for (std::size_t i = first; i < array.values.size(); ++i)
      array.values[i] += static_cast<float>(random.unit() - 0.5) / 5;
  }
  return parameters;
}

/// The length of `found - wanted` over that of `wanted`.
double relative_error(std::span<const float> found, std::span<const float> wanted) {
  double error = 0;
  double size = 1e-20;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    error += std::pow(found[i] - wanted[i], 2);
    size += std::pow(wanted[i], 2);
  }
  return std::sqrt(error / size);
}

TEST_CASE(
    "libtorch and the native encoder agree, on every architecture, with an adapter and marks") {
  for (const std::string_view name : kArchitectureNames.names) {
    INFO(name);
    const TempDirectory folder;
    TinyModel({.architecture = kArchitectureNames.parse(name)}).write(folder.path());
    const ModelFiles base(folder.path().string());
    const StartingModel start(base);
    Arrays trained = lively_parameters(start, 4).values;
    std::string own_tensors = extract_reader_tensors(trained);
    NamedFiles saved = adapter_files(start, trained);
    saved.emplace(kReaderTensorsFile, own_tensors);
    saved.emplace(kReaderSettingsFile,
                  write_reader_settings({NoAnswer::null_span, {}, 30, {}}, saved));
    ModelFiles files = base;
    for (const auto& [file, bytes] : saved) files.add(file, bytes);

    const auto model = Model::load(files, {.precision = Precision::fp32});
    const Batch batch = random_batch({70, 3, 29}, true);
    Encoder native(model);
    Encoder offloaded(model);
    offloaded.offload(make_accelerator(files, Device::cpu));
    native.run(batch);
    offloaded.run(batch);
    double worst = 0;
    for (std::size_t row = 0; row < batch.rows().size(); ++row)
      worst = std::max(worst, relative_error(offloaded.output(row), native.output(row)));
    CHECK(worst < 1e-4);
  }
}

TEST_CASE("gradients from askwell's kernels are those that libtorch finds alone") {
  for (const Architecture architecture : {Architecture::bert, Architecture::mpnet}) {
    const TempDirectory folder;
    TinyModel({.architecture = architecture, .hidden = 64, .intermediate = 192})
        .write(folder.path());
    const ModelFiles files(folder.path().string());
    const StartingModel start(files);
    const Parameters parameters = lively_parameters(start, 20);
    const Batch batch = random_batch({131, 5, 48}, true);
    const std::vector<ReaderTarget> targets = {{{{20, 24}, {21, 130}}, Affirmation::no},
                                               {{{131, 131}}},
                                               {{{140, 141}}, {}, Continuation::follow_up}};
    // After one step, the optimiser's running mean is a fixed share of the gradient.
    const auto gradients = [&](const kernels::Kernel* kernel, Precision frozen) {
      const auto network =
          torch_module().make_network({start.config.encoder, start.tensors.checkpoint(), parameters,
                                       false, kernel, frozen, 2, 0.1});
      network->learn_spans(batch, targets, 1, 5);
      network->update(0, 1);
      return network->state(true);
    };
    const Arrays wanted = gradients(nullptr, Precision::fp32);
    for (const kernels::Kernel& kernel : kernels::all_kernels()) {
      if (!kernel.supported) continue;
      for (const Precision frozen : {Precision::fp32, Precision::int8}) {
        const Arrays found = gradients(&kernel, frozen);
        for (const auto& parameter : parameters.values) {
          // The span head's bias moves every logit alike, so its gradient is only rounding.
          if (parameter.first == "qa_outputs.bias") continue;
          const std::string name = parameter.first + "/mean";
          INFO(name, " ", kernel.name);
          CHECK(relative_error(found.at(name).values, wanted.at(name).values) <
                (frozen == Precision::fp32 ? 1e-3 : 0.15));
        }
      }
    }
  }
}

TEST_CASE("full tuning on askwell's kernels finds libtorch's gradients") {
  const TempDirectory folder;
  TinyModel({.hidden = 64, .intermediate = 448}).write(folder.path());
  const StartingModel start{ModelFiles(folder.path().string())};
  Parameters parameters = full_parameters(start, 1e-4);
  add_reader_parameters(start, {}, 1, 1, parameters);
  const Batch batch = random_batch({301, 5, 130}, false);
  const std::vector<ReaderTarget> targets = {{{{20, 24}}}, {{{302, 303}}}, {{{340, 341}}}};
  const auto gradients = [&](const kernels::Kernel* kernel) {
    const auto network =
        torch_module().make_network({start.config.encoder, start.tensors.checkpoint(), parameters,
                                     false, kernel, Precision::fp32, 2, 0.1});
    network->learn_spans(batch, targets, 1, 5);
    network->update(0, 1);
    return network->state(true);
  };
  const Arrays wanted = gradients(nullptr);
  const Arrays found = gradients(&kernels::choose_kernel());
  std::size_t compared = 0;
  for (const auto& [name, array] : wanted) {
    if (!name.ends_with("dense.weight/mean") && !name.ends_with("dense.bias/mean")) continue;
    INFO(name);
    CHECK(relative_error(found.at(name).values, array.values) < 1e-3);
    ++compared;
  }
  CHECK(compared == 12);
}

TEST_CASE("the learning rate warms up, peaks at 1 and ends near 0") {
  CHECK(rate_share(0, 1000) == doctest::Approx(0.01));
  CHECK(rate_share(50, 1000) == doctest::Approx(1).epsilon(0.01));
  CHECK(rate_share(999, 1000) < 0.001);
  CHECK(rate_share(0, 1) > 0.5);
}

}  // namespace
}  // namespace askwell::train::network_suite
