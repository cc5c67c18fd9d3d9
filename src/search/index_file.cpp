#include "search/index_file.hpp"

#include <algorithm>
#include <cstring>

namespace askwell::search {

bool is_index(std::string_view file) {
  const IndexHeader header;
  return file.starts_with(std::string_view(header.magic.data(), header.magic.size()));
}

IndexFile::IndexFile(const std::filesystem::path& path)
    : name_(path.string()), file_(map_file(path)) {
  with_place([&] { return name_; }, [&] { read_directory(); });
  verified_ = std::vector<std::atomic<bool>>(directory_.block_checksums.size());
  require(verified_.size() == divide_up(body_.size(), kBlockBytes) && directory_.dimensions != 0 &&
          directory_.dimensions <= kBlockBytes);
  for (const Segment& segment : directory_.segments) {
    require(segment.passages <= kSegmentPassages);
    firsts_.push_back(firsts_.back() + segment.passages);
  }
}

void IndexFile::read_directory() {
  std::string_view file = file_.view;
  if (!is_index(file)) fail(ErrorCode::bad_file, "not an index: make one with `askwell index`");
  IndexHeader header;
  IndexTrailer trailer;
  if (file.size() < sizeof header + sizeof trailer)
    fail(ErrorCode::bad_file, "the file is truncated");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version != IndexHeader().version) {
    fail(ErrorCode::unsupported, "its format version is {}, and this release reads {}",
         header.version, IndexHeader().version);
  }
  file.remove_suffix(sizeof trailer);
  std::memcpy(&trailer, file.data() + file.size(), sizeof trailer);
  body_ = file.substr(0, file.size() - std::min<std::size_t>(trailer.directory_bytes, file.size()));
  const std::string_view saved = file.substr(body_.size());
  if (body_.empty() || hash_bytes(saved) != trailer.checksum)
    fail(ErrorCode::bad_file, "the file is truncated or damaged: delete it and index again");
  Archive archive(saved);
  archive(directory_);
}

void IndexFile::require(bool consistent) const {
  if (!consistent) fail(ErrorCode::bad_file, "{}: the index is inconsistent", name_);
}

const char* IndexFile::checked(std::size_t offset, std::size_t size) const {
  require(offset + size <= body_.size());
  for (std::size_t block = offset / kBlockBytes; block < divide_up(offset + size, kBlockBytes);
       ++block) {
    if (verified_[block].load(std::memory_order_relaxed)) continue;
    if (hash_bytes(body_.substr(block * kBlockBytes, kBlockBytes)) !=
        directory_.block_checksums[block]) {
      fail(ErrorCode::bad_file, "{}: the file is damaged near byte {}: delete it and index again",
           name_, block * kBlockBytes);
    }
    verified_[block].store(true, std::memory_order_relaxed);
  }
  return body_.data() + offset;
}

std::pair<const Segment*, std::size_t> IndexFile::locate(std::size_t number) const {
  if (number >= passages())
    fail(ErrorCode::invalid_argument, "{} has no passage {}", name_, number);
  const auto first = std::ranges::upper_bound(firsts_, number) - 1;
  return {&directory_.segments[static_cast<std::size_t>(first - firsts_.begin())], number - *first};
}

SourcePassage IndexFile::passage(std::size_t number) const {
  const auto [segment, own] = locate(number);
  const auto bounds = array<std::uint64_t>(segment->record_starts, 2, own);
  const auto saved = array<char>(bounds[0], bounds[1] - bounds[0]);
  SourcePassage passage;
  Archive archive({saved.data(), saved.size()});
  with_place([&] { return name_; }, [&] { transfer_passage(archive, passage); });
  const std::vector<Origin>& origins = passage.section.origins;
  require(std::ranges::is_sorted(origins, {}, &Origin::at) &&
          (origins.empty() || origins.back().at <= passage.text().size()));
  return passage;
}

StoredVector IndexFile::vector(std::size_t number) const {
  const auto [segment, own] = locate(number);
  const std::size_t width = directory_.vector_bytes();
  return {array<std::int8_t>(segment->vectors, width, own * width),
          array<float>(segment->vector_steps, 1, own)[0]};
}

Postings IndexFile::postings(const Segment& segment, TermId term) const {
  const auto terms = array<TermId>(segment.term_ids, segment.terms);
  const auto found = std::ranges::lower_bound(terms, term);
  if (found == terms.end() || *found != term) return {};
  const auto bounds =
      array<std::uint32_t>(segment.term_starts, 2, static_cast<std::size_t>(found - terms.begin()));
  const std::size_t count = bounds[1] - bounds[0];
  const Postings postings{array<std::uint16_t>(segment.holders, count, bounds[0]),
                          array<std::uint8_t>(segment.counts, count, bounds[0])};
  require(count != 0 && count <= segment.passages &&
          std::ranges::max(postings.holders) < segment.passages);
  return postings;
}

}  // namespace askwell::search
