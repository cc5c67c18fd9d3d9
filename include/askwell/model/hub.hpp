#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// Names of Hugging Face models and their place in the Hub's cache. Nothing here downloads.
namespace askwell {

/// An adapter that is built into the library. Its base model comes from the Hub.
inline constexpr std::string_view kDefaultReader = "askwell:reader";
inline constexpr std::string_view kDefaultReaderBase = "deepset/tinyroberta-squad2";
inline constexpr std::string_view kDistilledReader =
    "distilbert/distilbert-base-cased-distilled-squad";
inline constexpr std::string_view kDefaultEncoder = "sentence-transformers/all-MiniLM-L6-v2";

inline constexpr std::string_view kDefaultFaqEncoder = "sentence-transformers/all-mpnet-base-v2";
inline constexpr std::string_view kPlainBert = "google-bert/bert-base-uncased";

inline constexpr std::size_t kCommitDigits = 40;

struct PinnedFile {
  std::string_view name;
  /// As the Hub names it: the SHA-256 of a large file, the Git blob SHA-1 of a small one.
  std::string_view hash;
};

/// A default model, fixed to the content that askwell's figures were measured on.
struct PinnedModel {
  std::string_view name;
  std::string_view commit;
  std::span<const PinnedFile> files;
};

struct HubModel {
  std::string name;
  std::string revision;              ///< A branch, a tag or a commit.
  const PinnedModel* pin = nullptr;  ///< Set if `revision` is the pinned commit.

  /// Reads "owner/name" or "owner/name@revision". Empty if `text` is not of that form.
  static std::optional<HubModel> parse(std::string_view text);

  /// Its folder in the cache, with blobs/, refs/ and snapshots/.
  [[nodiscard]] std::filesystem::path repository() const;
  /// The folder of this revision, if the cache has one.
  [[nodiscard]] std::optional<std::filesystem::path> snapshot() const;
};

/// $HF_HOME, or huggingface/ in the user's cache.
std::filesystem::path hub_home_directory();
/// $HF_HUB_CACHE, or hub/ in the home directory above.
std::filesystem::path hub_cache_directory();

/// Whether `text` is `digits` lower-case hexadecimal digits.
bool is_hex_hash(std::string_view text, std::size_t digits);

}  // namespace askwell
