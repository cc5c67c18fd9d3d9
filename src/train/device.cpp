#include <dlfcn.h>

#include <cstring>

#include "askwell/version.hpp"
#include "model/adapter.hpp"
#include "model/loading.hpp"
#include "model/reader_files.hpp"
#include "train/network.hpp"

namespace askwell {
namespace train {
namespace {

const TorchModule* load_module() {
  const std::string file = environment("ASKWELL_TORCH_MODULE").value_or("libaskwell_torch.so");
  // It is never closed: libtorch cannot be unloaded safely.
  void* library = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  const auto* module = static_cast<const TorchModule*>(
      library != nullptr ? ::dlsym(library, kModuleSymbol) : nullptr);
  if (module == nullptr) {
    const char* cause = ::dlerror();
    fail(ErrorCode::unsupported,
         "this needs askwell's libtorch module, which is built when libtorch is installed: {}",
         cause != nullptr ? cause : file);
  }
  if (std::strcmp(module->version, version()) != 0) {
    fail(ErrorCode::unsupported, "{} belongs to askwell {}, and this is {}", file, module->version,
         version());
  }
  return module;
}

}  // namespace

const TorchModule& torch_module() {
  static const TorchModule* const kModule = load_module();
  return *kModule;
}

bool uses_cuda(Device device) {
  if (device != Device::cuda) return device == Device::automatic && cuda_is_present();
  if (!torch_module().has_cuda())
    fail(ErrorCode::unsupported, "there is no CUDA device, or libtorch was built without CUDA");
  return true;
}

}  // namespace train

bool cuda_is_present() {
  std::error_code ignored;
  // The second is how WSL shows a GPU.
  if (!std::filesystem::exists("/dev/nvidiactl", ignored) &&
      !std::filesystem::exists("/dev/dxg", ignored)) {
    return false;
  }
  try {
    return train::torch_module().has_cuda();
  } catch (const Error&) {
    return false;
  }
}

std::unique_ptr<Accelerator> make_accelerator(const ModelFiles& files, Device device) {
  const ModelConfig config = read_config(files);
  const ModelTensors tensors(files, config.encoder);
  train::Parameters parameters;
  if (!config.reader.marks.empty())
    parameters.values.emplace(kMarksTensor,
                              Array{{kMarks, config.encoder.embedding}, config.reader.marks});
  return train::torch_module().make_network(
      {config.encoder, tensors.checkpoint(), parameters, train::uses_cuda(device)});
}

}  // namespace askwell
