#include "model/default_reader.hpp"

#include "support/embed.hpp"

ASKWELL_EMBED(askwell_adapter_config, ASKWELL_READER_DIRECTORY "/adapter_config.json");
ASKWELL_EMBED(askwell_adapter_weights, ASKWELL_READER_DIRECTORY "/adapter_model.safetensors");
ASKWELL_EMBED(askwell_reader_settings, ASKWELL_READER_DIRECTORY "/askwell.json");
ASKWELL_EMBED(askwell_reader_tensors, ASKWELL_READER_DIRECTORY "/askwell.safetensors");

namespace askwell {

DefaultReaderFiles default_reader_files() noexcept {
  return {.adapter_config = {askwell_adapter_config_begin, askwell_adapter_config_end},
          .adapter_weights = {askwell_adapter_weights_begin, askwell_adapter_weights_end},
          .settings = {askwell_reader_settings_begin, askwell_reader_settings_end},
          .tensors = {askwell_reader_tensors_begin, askwell_reader_tensors_end}};
}

}  // namespace askwell
