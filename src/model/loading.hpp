#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "askwell/model/model.hpp"
#include "askwell/support/hash.hpp"
#include "support/json.hpp"

/// The steps of Model::load.
namespace askwell {

/// Calls `read(json)` if the model has the file, naming the file in any error.
template <class Read>
bool read_json_file(const ModelFiles& files, std::string_view name, const Read& read) {
  const std::optional<SharedBytes> bytes = files.find(name);
  if (bytes) with_place([&] { return files.place(name); }, [&] { read(parse_json(bytes->view)); });
  return bytes.has_value();
}

ModelConfig read_config(const ModelFiles& files);
EmbeddingConfig read_embedding_config(const ModelFiles& files, const EncoderConfig& encoder);

inline std::uint64_t hash_word(std::span<const std::int16_t> row) {
  return hash_bytes({reinterpret_cast<const char*>(row.data()), row.size_bytes()});
}

PackedWeights pack_weights(const ModelFiles& files, const EncoderConfig& config,
                           Precision precision);

/// int8 weights from the cache, packed first if they are absent, stale or damaged.
PackedWeights cached_weights(const ModelFiles& files, const EncoderConfig& config,
                             const std::filesystem::path& directory);

}  // namespace askwell
