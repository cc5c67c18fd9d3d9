#pragma once

#include <memory>

#include "askwell/model/encoder.hpp"

/// All of askwell/train/ needs libtorch, which is loaded at the first call that uses it.
namespace askwell {

enum class Device { automatic, cpu, cuda };
inline constexpr Names<Device, 3> kDeviceNames{"device", {"auto", "cpu", "cuda"}};

/// Whether libtorch finds a GPU. On a machine without NVIDIA's driver it loads nothing.
bool cuda_is_present();

/// A model's encoder in libtorch, in fp32, for `Encoder::offload`.
std::unique_ptr<Accelerator> make_accelerator(const ModelFiles& files,
                                              Device device = Device::automatic);

}  // namespace askwell
