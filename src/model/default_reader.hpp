#pragma once

#include <string_view>

namespace askwell {

/// The files of models/reader.
struct DefaultReaderFiles {
  std::string_view adapter_config;
  std::string_view adapter_weights;
  std::string_view settings;
  std::string_view tensors;
};

/// This is all of libaskwell_adapter. The linker finds it, so askwell searches for no file.
[[gnu::visibility("default")]] DefaultReaderFiles default_reader_files() noexcept;

}  // namespace askwell
