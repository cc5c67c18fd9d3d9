#if defined(__x86_64__)
#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>
#endif
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include <array>
#include <cstdlib>
#include <string>

#include "askwell/support/error.hpp"
#include "kernels/float_ops.hpp"
#include "kernels/int8_tiles.hpp"
#if defined(__x86_64__)
#include "kernels/amx.hpp"
#endif

namespace askwell::kernels {
namespace {

std::string_view forced_kernel() {
  const char* name = std::getenv("ASKWELL_KERNEL");
  return name != nullptr ? name : "";
}

#if defined(__x86_64__)
// These also check that the operating system saves the wider registers.
bool has_avx2() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}
bool has_avx_vnni() { return has_avx2() && __builtin_cpu_supports("avxvnni"); }
bool has_avx512_vnni() {
  return has_avx2() && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}

/// Linux lends the tiles on request. It then wants larger signal stacks of the whole process, so
/// a host that forces another kernel is spared the request.
bool has_amx() {
#ifdef __linux__
  constexpr long kRequestPermission = 0x1023;
  constexpr long kTileData = 18;
  return (forced_kernel().empty() || forced_kernel() == "amx") && has_avx512_vnni() &&
         __builtin_cpu_supports("amx-int8") && __builtin_cpu_supports("amx-bf16") &&
         ::syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
#else
  return false;
#endif
}

/// The faster first. Intel's cores add on the pipes that multiply, so pairing would slow them.
std::array<Kernel, 2> avx512_kernels() {
  const Kernel plain{"avx512-vnni", has_avx512_vnni(), kStrip, native::multiply_avx512_vnni,
                     avx512_float_ops()};
  const Kernel paired{"avx512-paired",
                      plain.supported,
                      kPairedColumns,
                      native::multiply_avx512_paired,
                      plain.floats,
                      kPairedRows,
                      native::pair_inputs_avx512};
  return __builtin_cpu_is("amd") ? std::array{paired, plain} : std::array{plain, paired};
}
#elif defined(__aarch64__)
bool has_neon_dot() { return (::getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0; }
#endif

}  // namespace

std::span<const Kernel> all_kernels() {
  static const std::array kernels = {
#if defined(__x86_64__)
      Kernel{.name = "amx",
             .supported = has_amx(),
             .tile_columns = 2 * kPanel,
             .multiply_tile = native::multiply_amx,
             .floats = amx_float_ops(),
             .tile_rows = 2 * amx::kRows,
             .block_rows = kMaxBlockRows,
             .row_group = amx::kRows,
             .before_tiles = amx::claim_tiles,
             .after_tiles = amx::release_tiles},
      avx512_kernels()[0],
      avx512_kernels()[1],
      Kernel{"avx-vnni", has_avx_vnni(), kPanel, native::multiply_avx_vnni, avx2_float_ops()},
      Kernel{"avx2", has_avx2(), kPanel, native::multiply_avx2, avx2_float_ops()},
#elif defined(__aarch64__)
      Kernel{"neon-dot", has_neon_dot(), kPanel, native::multiply_neon_dot, baseline_float_ops()},
#endif
      Kernel{"portable", true, kPanel, multiply_portable, baseline_float_ops()},
  };
  return kernels;
}

const Kernel& choose_kernel(std::string_view name) {
  if (name.empty()) name = forced_kernel();
  std::string usable;
  for (const Kernel& kernel : all_kernels()) {
    if (!kernel.supported) continue;
    if (name.empty() || name == kernel.name) return kernel;
    usable.append(usable.empty() ? "" : ", ").append(kernel.name);
  }
  throw Error(ErrorCode::unsupported, "no kernel '" + std::string(name) +
                                          "' runs on this CPU (choose from: " + usable + ")");
}

}  // namespace askwell::kernels
