#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <mutex>

#include "askwell/model/hub.hpp"
#include "askwell/support/hash.hpp"
#include "model/adapter.hpp"
#include "model/loading.hpp"
#include "support/descriptor.hpp"
#include "support/folders.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

/// Raise it with any change to the layout of Weights or to how they are packed.
constexpr std::uint64_t kCacheVersion = 2;

/// One cache line, so that the block after it is aligned.
struct Header {
  std::array<char, 8> magic = {'A', 'K', 'W', 'P', 'A', 'C', 'K', '\n'};
  std::uint64_t version = kCacheVersion;
  std::uint64_t source_stamp = 0;
  std::uint64_t source_hash = 0;
  std::uint64_t has_span_head = 0;
  std::array<std::uint64_t, 2> unused{};
  std::uint64_t checksum = 0;  ///< Of all else in the file but the word table, which has hashes.

  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(this), sizeof *this};
  }
};
static_assert(sizeof(Header) == kCacheLine);

std::size_t words_offset(const Weights& weights, std::string_view block) {
  return reinterpret_cast<const char*>(weights.words_int16) - block.data();
}

std::uint64_t checksum(const Header& header, const Weights& weights, std::string_view block) {
  return hash_bytes(block.substr(0, words_offset(weights, block)),
                    hash_bytes(header.bytes().substr(0, offsetof(Header, checksum))));
}

/// The word table is up to two thirds of the file, and a question needs few of its rows. Touching
/// a mapped row would make all its neighbours resident, so rows are read, and checked, one by one.
class CachedWords final : public WordSource {
 public:
  CachedWords(const fs::path& path, const ModelFiles& files, const EncoderConfig& config,
              const Weights& weights, const SharedBytes& block)
      : path_(fs::absolute(path)),
        file_(path, O_RDONLY),
        // An adapter in memory is gone by the time of a repair.
        model_(files.borrows() ? files.base_name() : files.lasting_name()),
        config_(config),
        block_(block),
        hashes_(weights.word_hashes),
        offset_(words_offset(weights, block.view)) {}

  void read(TokenId id, std::span<std::int16_t> row) const override {
    const std::size_t at = offset_ + id * row.size_bytes();
    if (file_.read_at(sizeof(Header) + at, std::as_writable_bytes(row)) == row.size_bytes() &&
        hash_word(row) == hashes_[id]) {
      return;
    }
    with_place([&] { return fmt::format("{} was damaged and has been removed", path_.string()); },
               [&] {
                 std::memcpy(row.data(), packed_again().data() + at, row.size_bytes());
                 if (hash_word(row) != hashes_[id])
                   fail(ErrorCode::bad_file, "load the model again");
               });
  }

 private:
  [[nodiscard]] std::string_view packed_again() const {
    const std::scoped_lock lock(mutex_);
    if (!again_.owner) {
      std::error_code ignored;
      fs::remove(path_, ignored);
      again_ = pack_weights(ModelFiles(model_), config_, Precision::int8).block;
    }
    return again_.view;
  }

  fs::path path_;
  Descriptor file_;
  std::string model_;
  EncoderConfig config_;
  SharedBytes block_;
  const std::uint64_t* hashes_;
  std::size_t offset_;
  mutable std::mutex mutex_;
  mutable SharedBytes again_;
};

/// Throws if the file cannot be read.
std::optional<PackedWeights> read_cache(const fs::path& path, std::uint64_t stamp,
                                        const ModelFiles& files, const EncoderConfig& config) {
  SharedBytes file = map_file(path);
  const Header expected;
  Header header;
  if (file.view.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, file.view.data(), sizeof header);
  file.view.remove_prefix(sizeof header);
  if (header.magic != expected.magic || header.version != expected.version ||
      header.source_stamp != stamp ||
      file.view.size() != Weights(config, Precision::int8, nullptr).bytes()) {
    return std::nullopt;
  }
  const Weights weights(config, Precision::int8, file.view.data());
  if (checksum(header, weights, file.view) != header.checksum) return std::nullopt;
  return PackedWeights{file, header.source_hash, header.has_span_head != 0,
                       std::make_shared<CachedWords>(path, files, config, weights, file)};
}

std::optional<PackedWeights> open_cache(const fs::path& path, std::uint64_t stamp,
                                        const ModelFiles& files, const EncoderConfig& config) {
  try {
    return read_cache(path, stamp, files, config);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Every trained adapter gets a file, so the longest unused must go. A process that maps one keeps
/// it.
void remove_oldest(const fs::path& directory) {
  constexpr std::size_t kKept = 16;
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::path& path : entries_of(directory, ignored)) {
    if (path.extension() == ".int8" && is_hex_hash(path.stem().string(), 16))
      files.emplace_back(fs::last_write_time(path, ignored), path);
  }
  std::sort(files.begin(), files.end());
  for (std::size_t i = 0; i + kKept < files.size(); ++i) fs::remove(files[i].second, ignored);
}

}  // namespace

fs::path default_cache_directory() {
  if (const auto directory = path_from_environment("ASKWELL_CACHE")) return *directory;
  const fs::path user = user_cache_directory();
  return user.empty() ? user : user / "askwell";
}

PackedWeights cached_weights(const ModelFiles& files, const EncoderConfig& config,
                             const fs::path& directory) {
  std::error_code error;
  const fs::path source = fs::canonical(files.path(kWeightsFile).value_or(""), error);
  if (error) return pack_weights(files, config, Precision::int8);
  const std::uint64_t stamp =
      hash_bytes(file_stamp(source), hash_bytes(files.require(kConfigFile).view));
  const fs::path path =
      directory / fmt::format("{:016x}.int8", hash_bytes(source.string(), adapter_hash(files)));
  if (std::optional<PackedWeights> cached = open_cache(path, stamp, files, config)) {
    // Tells `remove_oldest` that it is in use.
    const auto now = fs::file_time_type::clock::now();
    if (fs::last_write_time(path, error) < now - std::chrono::hours(1))
      fs::last_write_time(path, now, error);
    return *std::move(cached);
  }

  PackedWeights packed = pack_weights(files, config, Precision::int8);
  Header header{.source_stamp = stamp,
                .source_hash = packed.source_hash,
                .has_span_head = packed.has_span_head ? 1U : 0U};
  const std::string_view block = packed.block.view;
  header.checksum = checksum(header, Weights(config, Precision::int8, block.data()), block);
  try {
    if (fs::create_directories(directory, error))
      fs::permissions(directory, fs::perms::owner_all, error);
    write_file(path, {header.bytes(), block});
    remove_oldest(directory);
  } catch (const Error&) {
    return packed;  // A read-only or full disk costs only the next start's time.
  }
  return open_cache(path, stamp, files, config).value_or(packed);
}

}  // namespace askwell
