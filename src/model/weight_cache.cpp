#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

#include "askwell/model/hub.hpp"
#include "askwell/support/hash.hpp"
#include "model/adapter.hpp"
#include "model/loading.hpp"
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
  std::uint64_t checksum = 0;  ///< Of everything else in the file.

  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(this), sizeof *this};
  }
};
static_assert(sizeof(Header) == kCacheLine);

/// Calls `after(chunk)` on each part of the block once it is read.
template <class After>
std::uint64_t checksum(const Header& header, std::string_view block, const After& after) {
  constexpr std::size_t kChunk = std::size_t{4} << 20;
  std::uint64_t hash = hash_bytes(header.bytes().substr(0, offsetof(Header, checksum)));
  for (std::size_t at = 0; at < block.size(); at += kChunk) {
    hash = hash_bytes(block.substr(at, kChunk), hash);
    after(block.substr(at, kChunk));
  }
  return hash;
}

std::optional<PackedWeights> open_cache(const fs::path& path, std::uint64_t stamp,
                                        const EncoderConfig& config) {
  SharedBytes file;
  try {
    file = map_file(path);
  } catch (const Error&) {
    return std::nullopt;
  }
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
  // A question touches few rows of the word table, so it is not left resident.
  const auto* words =
      reinterpret_cast<const char*>(Weights(config, Precision::int8, file.view.data()).words_int16);
  const auto release = [&](std::string_view chunk) {
    if (chunk.data() >= words) release_pages(chunk);
  };
  if (checksum(header, file.view, release) != header.checksum) return std::nullopt;
  return PackedWeights{std::move(file), header.source_hash, header.has_span_head != 0};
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
  if (std::optional<PackedWeights> cached = open_cache(path, stamp, config)) {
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
  header.checksum = checksum(header, packed.block.view, [](std::string_view) {});
  try {
    if (fs::create_directories(directory, error))
      fs::permissions(directory, fs::perms::owner_all, error);
    write_file(path, {header.bytes(), packed.block.view});
    remove_oldest(directory);
  } catch (const Error&) {
    return packed;  // A read-only or full disk costs only the next start's time.
  }
  return open_cache(path, stamp, config).value_or(packed);
}

}  // namespace askwell
