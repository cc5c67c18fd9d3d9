// Usage: fuzz --list | fuzz --target=NAME --seeds=FOLDER | fuzz --target=NAME LIBFUZZER_ARGUMENT...
// scripts/fuzz runs it.

#include <sys/time.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <span>

#include "askwell/support/files.hpp"
#include "askwell/support/hash.hpp"
#include "fuzz/targets.hpp"
#include "fuzz/workspace.hpp"

namespace askwell::fuzz {
namespace {

struct Target {
  std::string_view name;
  void (*run)(std::string_view);
  void (*seed)(Seeds&);
};

constexpr auto kTargets = std::to_array<Target>({
    {"model", fuzz_model, seed_model},
    {"text", fuzz_text, nullptr},
    {"faq_file", fuzz_faq_file, seed_faq_file},
    {"index_file", fuzz_index_file, seed_index_file},
    {"state", fuzz_state, seed_state},
    {"data_set", fuzz_data_set, seed_data_set},
    {"faq_import", fuzz_faq_import, seed_packed},
    {"sources", fuzz_sources, seed_packed},
});

const Target* chosen = nullptr;

void write_seeds(const std::filesystem::path& folder) {
  Seeds seeds;
  const auto written = std::filesystem::path(ASKWELL_TEST_DATA) / "../fuzz/seeds" / chosen->name;
  if (std::filesystem::exists(written)) {
    for (const auto& file : std::filesystem::directory_iterator(written))
      seeds.emplace_back(map_file(file).view);
  }
  if (chosen->seed != nullptr) chosen->seed(seeds);
  promise(!seeds.empty(), "a target has seeds");
  for (const std::string& seed : seeds)
    write_plain(folder / fmt::format("seed-{:016x}", hash_bytes(seed)), seed);
}

/// libFuzzer's own limit is by the wall clock, which a busy machine trips.
void limit_processor_time(int seconds) {
  const itimerval limit{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
  ::setitimer(ITIMER_PROF, &limit, nullptr);
}

}  // namespace

void promise(bool kept, std::string_view what) {
  if (kept) return;
  fmt::print(stderr, "Broken promise: {}\n", what);
  std::abort();
}

}  // namespace askwell::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using namespace askwell::fuzz;
  for (const std::string_view argument : std::span(*arguments, *count)) {
    for (const Target& target : kTargets) {
      if (argument == "--list") fmt::print("{}\n", target.name);
      if (argument == fmt::format("--target={}", target.name)) chosen = &target;
    }
    const bool seeding = argument.starts_with("--seeds=") && chosen != nullptr;
    if (seeding) write_seeds(argument.substr(argument.find('=') + 1));
    if (seeding || argument == "--list") std::exit(0);
  }
  promise(chosen != nullptr, "--target names one of --list");
  std::signal(SIGPROF, [](int) { std::abort(); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace askwell::fuzz;
  limit_processor_time(20);
  attempt([&] { chosen->run({reinterpret_cast<const char*>(data), size}); });
  limit_processor_time(0);
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
