#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "askwell/model/config.hpp"
#include "askwell/model/model_files.hpp"
#include "askwell/model/weights.hpp"

namespace askwell {

struct ModelOptions {
  Precision precision = Precision::int8;
  /// Keep the packed int8 weights of a folder on disk, and map them next time.
  bool use_cache = true;
  /// If empty, `default_cache_directory()`.
  std::filesystem::path cache_directory{};
};

/// $ASKWELL_CACHE, or askwell/ in the user's cache. Empty if there is no home.
std::filesystem::path default_cache_directory();

/// Refuses a model whose architecture or tokenizer askwell cannot run. Reads no weights.
void check_supported(const ModelFiles& files);

/// Supplies the rows of a cached word table, which is neither checked nor kept resident as a whole.
class WordSource {
 public:
  virtual ~WordSource() = default;
  virtual void read(TokenId id, std::span<std::int16_t> row) const = 0;
};

/// A block in the layout of Weights, and what is known of the checkpoint that it came from.
struct PackedWeights {
  SharedBytes block;
  std::uint64_t source_hash = 0;
  bool has_span_head = false;
  std::shared_ptr<const WordSource> words{};  ///< Null if the block's own table serves.
};

/// The two files of a low-rank adapter.
struct Adapter {
  std::string config;
  std::string weights;
};

/// A tokenizer and an encoder's weights. Immutable, so threads and sessions share one.
class Model {
 public:
  /// `model` is a folder, or the name of a Hugging Face model that is in the local cache.
  static std::shared_ptr<const Model> load(std::string_view model,
                                           const ModelOptions& options = {}) {
    return load(ModelFiles(model), options);
  }
  static std::shared_ptr<const Model> load(const ModelFiles& files,
                                           const ModelOptions& options = {});

  /// The files that it was loaded from. Those that were in memory are gone, so that is an error.
  [[nodiscard]] ModelFiles files() const;
  /// This model, which has no adapter, with `adapter` merged.
  [[nodiscard]] std::shared_ptr<const Model> with(const Adapter& adapter,
                                                  bool use_cache = true) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& lasting_name() const { return lasting_name_; }
  [[nodiscard]] const ModelConfig& config() const { return config_; }
  [[nodiscard]] Precision precision() const { return options_.precision; }
  [[nodiscard]] const Tokenizer& tokenizer() const { return tokenizer_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }
  /// A row of `Weights::words_int16`, in the table or in `room`, which must hold one.
  [[nodiscard]] const std::int16_t* read_word(TokenId id, std::int16_t* room) const {
    const std::size_t width = config_.encoder.embedding;
    if (!packed_.words) return weights_.words_int16 + id * width;
    packed_.words->read(id, {room, width});
    return room;
  }
  [[nodiscard]] bool has_span_head() const { return packed_.has_span_head; }
  /// A hash of the weights, vocabulary and pooling: the same in any folder and at any precision.
  [[nodiscard]] std::uint64_t identity() const;

 private:
  Model(const ModelFiles& files, ModelConfig config, ModelOptions options, Tokenizer tokenizer,
        PackedWeights packed)
      : name_(files.name()),
        lasting_name_(files.lasting_name()),
        config_(std::move(config)),
        options_(std::move(options)),
        from_folder_(!files.borrows()),
        tokenizer_(std::move(tokenizer)),
        packed_(std::move(packed)),
        weights_(config_.encoder, precision(), packed_.block.view.data()) {}

  std::string name_;
  std::string lasting_name_;
  ModelConfig config_;
  ModelOptions options_;
  bool from_folder_;
  Tokenizer tokenizer_;
  PackedWeights packed_;
  Weights weights_;
};

}  // namespace askwell
