#include "search/index_writer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace askwell::search {
namespace {

constexpr std::size_t kSegmentPostings = 1 << 20;

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

QuantizedVector::QuantizedVector(std::span<const float> vector)
    : units(round_up(vector.size(), kVectorUnit)) {
  float peak = 1e-30F;
  for (const float value : vector) peak = std::max(peak, std::abs(value));
  step = peak / 127;
  for (std::size_t i = 0; i < vector.size(); ++i)
    units[i] = static_cast<std::int8_t>(vector[i] / step + std::copysign(0.5F, vector[i]));
}

IndexWriter::IndexWriter(const std::filesystem::path& path, Directory directory)
    : file_(path), directory_(std::move(directory)) {
  write(bytes_of(IndexHeader()));
}

void IndexWriter::add(SourcePassage passage, const StoredVector& vector) {
  add_terms(passage);
  vectors_.insert(vectors_.end(), vector.units.begin(), vector.units.end());
  steps_.push_back(vector.step);
  // Records go out at once, so that their text takes no memory.
  Archive record;
  transfer_passage(record, passage);
  record_starts_.push_back(write(record.written()));
  ++passages_;
  if (steps_.size() == kSegmentPassages || postings_.size() >= kSegmentPostings) write_segment();
}

void IndexWriter::add_terms(const SourcePassage& passage) {
  const std::string text = passage.titled_text();
  terms_.clear();
  for (const std::string* part : {&text, &passage.background})
    finder_.for_each(*part, [&](TermId term, std::size_t) { terms_.push_back(term); });
  lengths_.push_back(static_cast<float>(terms_.size()));
  directory_.words += terms_.size();
  terms_.push_back(passage.key());
  for_each_scope(passage.source, [&](std::string_view scope) {
    terms_.push_back(field_term(kSourceField, scope));
  });
  for (const auto& [name, value] : passage.metadata) terms_.push_back(field_term(name, value));
  std::ranges::sort(terms_);
  for (auto run = terms_.begin(); run != terms_.end();) {
    const auto end = std::find_if(run, terms_.end(), [&](TermId term) { return term != *run; });
    postings_.push_back({*run, static_cast<std::uint16_t>(steps_.size()),
                         static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(end - run, 255))});
    run = end;
  }
}

void IndexWriter::write_postings(Segment& segment) {
  // Hashes spread evenly, so a counting sort on their top bits leaves little to compare.
  constexpr int kBits = 16;
  const auto bucket = [](const Posting& posting) { return posting.term >> (64 - kBits); };
  std::vector<std::uint32_t> ends((1 << kBits) + 1);
  for (const Posting& posting : postings_) ++ends[bucket(posting) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Posting> sorted(postings_.size());
  for (const Posting& posting : postings_) sorted[ends[bucket(posting)]++] = posting;
  for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
    const std::span<Posting> own(sorted.data() + (i == 0 ? 0 : ends[i - 1]),
                                 sorted.data() + ends[i]);
    const auto by_term = [](const Posting& a, const Posting& b) { return a.term < b.term; };
    if (!std::is_sorted(own.begin(), own.end(), by_term))
      std::stable_sort(own.begin(), own.end(), by_term);
  }

  std::vector<TermId> ids;
  std::vector<std::uint32_t> starts;
  std::vector<std::uint16_t> holders;
  std::vector<std::uint8_t> counts;
  for (const Posting& posting : sorted) {
    if (ids.empty() || ids.back() != posting.term) {
      ids.push_back(posting.term);
      starts.push_back(static_cast<std::uint32_t>(holders.size()));
    }
    holders.push_back(posting.holder);
    counts.push_back(posting.count);
  }
  starts.push_back(static_cast<std::uint32_t>(holders.size()));
  segment.terms = ids.size();
  segment.term_ids = write(ids);
  segment.term_starts = write(starts);
  segment.holders = write(holders);
  segment.counts = write(counts);
}

void IndexWriter::write_segment() {
  if (steps_.empty()) return;
  Segment segment{.passages = steps_.size()};
  record_starts_.push_back(write(""));
  write(std::string((kVectorUnit - block_.size() % kVectorUnit) % kVectorUnit, '\0'));
  segment.vectors = write(vectors_);
  segment.vector_steps = write(steps_);
  segment.lengths = write(lengths_);
  segment.record_starts = write(record_starts_);
  write_postings(segment);
  directory_.segments.push_back(segment);
  vectors_.clear();
  steps_.clear();
  lengths_.clear();
  record_starts_.clear();
  postings_.clear();
}

std::uint64_t IndexWriter::write(std::string_view bytes) {
  block_.resize(round_up(block_.size(), alignof(std::uint64_t)));
  const std::uint64_t offset = directory_.block_checksums.size() * kBlockBytes + block_.size();
  while (!bytes.empty()) {
    if (block_.size() == kBlockBytes) end_block();
    const std::string_view part = bytes.substr(0, kBlockBytes - block_.size());
    block_ += part;
    bytes.remove_prefix(part.size());
  }
  return offset;
}

void IndexWriter::end_block() {
  file_.write(block_);
  directory_.block_checksums.push_back(hash_bytes(block_));
  block_.clear();
}

void IndexWriter::commit() {
  write_segment();
  end_block();
  Archive archive;
  archive(directory_);
  file_.write(archive.written());
  file_.write(bytes_of(IndexTrailer{archive.written().size(), hash_bytes(archive.written())}));
  file_.commit();
}

}  // namespace askwell::search
