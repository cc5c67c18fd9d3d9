#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/search/passages.hpp"
#include "askwell/support/buffer.hpp"
#include "askwell/support/hash.hpp"
#include "askwell/text/terms.hpp"
#include "support/archive.hpp"
#include "support/system.hpp"

/// An index file: a header, segments, a directory and a trailer. docs/knowledge-base.md describes
/// it. Any change here needs a new version, and a way to read the old one.
namespace askwell::search {

struct IndexHeader {
  std::array<char, 8> magic = {'A', 'K', 'W', 'I', 'D', 'X', '\r', '\n'};
  std::uint64_t version = 1;
};

struct IndexTrailer {
  std::uint64_t directory_bytes = 0;
  std::uint64_t checksum = 0;  ///< Of the directory, which holds those of all before it.
};

/// Each block is checked when it is first used, so opening does not grow with the file.
inline constexpr std::size_t kBlockBytes = 1 << 16;
/// A passage's number within its segment takes 16 bits. This bounds the memory of building.
inline constexpr std::size_t kSegmentPassages = 1 << 14;
/// Vectors are padded to whole SIMD registers.
inline constexpr std::size_t kVectorUnit = 64;

/// The offsets of a segment's arrays, which are aligned for their items.
struct Segment {
  std::uint64_t passages = 0;
  std::uint64_t terms = 0;
  std::uint64_t vectors = 0;       ///< int8, a row for each passage.
  std::uint64_t vector_steps = 0;  ///< float: the value of one unit of each row.
  std::uint64_t lengths = 0;       ///< float: each passage's words.
  std::uint64_t record_starts =
      0;                          ///< uint64: where each passage is saved, and where the last ends.
  std::uint64_t term_ids = 0;     ///< TermId, sorted.
  std::uint64_t term_starts = 0;  ///< uint32: each term's first posting, and the end of the last.
  std::uint64_t holders = 0;      ///< uint16: each posting's passage.
  std::uint64_t counts = 0;       ///< uint8: how often that passage has the term.
};

struct Directory {
  std::string encoder_name;
  std::uint64_t encoder_identity = 0;
  std::uint64_t dimensions = 0;
  std::uint64_t words = 0;
  std::vector<Segment> segments{};
  std::vector<std::uint64_t> block_checksums{};

  [[nodiscard]] std::size_t vector_bytes() const { return round_up(dimensions, kVectorUnit); }
};

inline void transfer(Archive& archive, Directory& directory) {
  archive(directory.encoder_name, directory.encoder_identity, directory.dimensions, directory.words,
          directory.segments, directory.block_checksums);
}

inline void transfer_passage(Archive& archive, SourcePassage& passage) {
  Section& section = passage.section;
  std::uint64_t utterance = passage.first_utterance ? *passage.first_utterance + 1 : 0;
  archive(passage.source, passage.title, passage.background, section.text, section.heading,
          section.origins, section.line, passage.offset, utterance);
  archive.list(passage.metadata, [&](auto& item) { archive(item.first, item.second); });
  if (utterance != 0) passage.first_utterance = utterance - 1;
}

// Look-ups and filters are terms too, with hashes of their own.
inline constexpr std::string_view kSourceField = "source";

inline TermId field_term(std::string_view name, std::string_view value) {
  return hash_bytes(value, hash_bytes(name, 1));
}

/// Calls `visit` on the source, and on the file and the folders that it lies in.
template <class Visit>
void for_each_scope(std::string_view source, const Visit& visit) {
  const std::string_view file = source.substr(0, record_mark(source));
  for (std::size_t at = 1; (at = file.find('/', at)) != std::string_view::npos; ++at)
    visit(file.substr(0, at));
  if (file.size() != source.size()) visit(file);
  visit(source);
}

/// A path as `for_each_scope` spells it.
inline std::string plain_scope(std::string_view path) {
  std::string scope = path_from_utf8(path).lexically_normal().generic_string();
  if (scope.size() > 1 && scope.ends_with('/')) scope.pop_back();
  return scope;
}

}  // namespace askwell::search
