#include "model/default_reader.hpp"

#include "support/embed.hpp"

ASKWELL_EMBED(askwell_adapter_config, ASKWELL_READER_DIRECTORY "/adapter_config.json");
ASKWELL_EMBED(askwell_adapter_weights, ASKWELL_READER_DIRECTORY "/adapter_model.safetensors");
ASKWELL_EMBED(askwell_reader_settings, ASKWELL_READER_DIRECTORY "/askwell.json");
ASKWELL_EMBED(askwell_reader_tensors, ASKWELL_READER_DIRECTORY "/askwell.safetensors");

namespace askwell {

void add_default_reader(ModelFiles& files) {
  files.add(kAdapterConfigFile, {askwell_adapter_config_begin, askwell_adapter_config_end});
  files.add(kAdapterWeightsFile, {askwell_adapter_weights_begin, askwell_adapter_weights_end});
  files.add(kReaderSettingsFile, {askwell_reader_settings_begin, askwell_reader_settings_end});
  files.add(kReaderTensorsFile, {askwell_reader_tensors_begin, askwell_reader_tensors_end});
}

}  // namespace askwell
