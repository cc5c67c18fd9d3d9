#include "model/default_reader.hpp"

// The assembler takes in megabytes at once, where the compiler would need a minute for an array.
#define ASKWELL_EMBED(symbol, file)                                                               \
  asm(".pushsection .rodata\n.balign 64\n" #symbol "_begin:\n.incbin \"" ASKWELL_READER_DIRECTORY \
      "/" file "\"\n" #symbol "_end:\n.popsection");                                              \
  extern "C" __attribute__((visibility("hidden"))) const char symbol##_begin[], symbol##_end[]

ASKWELL_EMBED(askwell_adapter_config, "adapter_config.json");
ASKWELL_EMBED(askwell_adapter_weights, "adapter_model.safetensors");
ASKWELL_EMBED(askwell_reader_settings, "askwell.json");
ASKWELL_EMBED(askwell_reader_tensors, "askwell.safetensors");

namespace askwell {

void add_default_reader(ModelFiles& files) {
  files.add(kAdapterConfigFile, {askwell_adapter_config_begin, askwell_adapter_config_end});
  files.add(kAdapterWeightsFile, {askwell_adapter_weights_begin, askwell_adapter_weights_end});
  files.add(kReaderSettingsFile, {askwell_reader_settings_begin, askwell_reader_settings_end});
  files.add(kReaderTensorsFile, {askwell_reader_tensors_begin, askwell_reader_tensors_end});
}

}  // namespace askwell
