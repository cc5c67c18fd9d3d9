#include "askwell/search/index_builder.hpp"

#include <unordered_set>

#include "askwell/model/embedder.hpp"
#include "askwell/model/hub.hpp"
#include "search/index_writer.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;
using namespace search;

/// Empty if there is no file.
std::string stamp_of(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent) ? file_stamp(path) : "";
}

std::optional<IndexFile> open_earlier(const fs::path& path) {
  std::error_code absent;
  if (!fs::exists(path, absent)) return std::nullopt;
  const SharedBytes file = map_file(path);
  if (file.view.empty()) return std::nullopt;
  if (!is_index(file.view))
    fail(ErrorCode::invalid_argument, "{}: it is not an index, and would be lost", path.string());
  return std::optional<IndexFile>(std::in_place, path);
}

void check_document(const Document& document, const Limits& limits) {
  std::size_t labels = document.source.size();
  check_utf8(document.source);
  if (document.source.empty()) fail(ErrorCode::invalid_argument, "it has no source");
  for (const auto& [name, value] : document.metadata) {
    check_utf8(name);
    check_utf8(value);
    labels += name.size() + value.size();
  }
  // Each passage holds a copy, so they must be small.
  check_size("its source with its metadata", labels, limits.max_question_bytes,
             "max_question_bytes");
  for (const Section& section : document.sections)
    check_size("a section", section.text.size(), limits.max_file_bytes, "max_file_bytes");
}

}  // namespace

class IndexBuilder::Work {
 public:
  Work(const fs::path& path, const IndexOptions& options)
      : path_(path),
        options_(options),
        stamp_(stamp_of(path)),
        earlier_(open_earlier(path)),
        embedder_(options.encoder(earlier_ ? earlier_->directory().encoder_name
                                           : std::string(kDefaultFaqEncoder)),
                  {.session = options.session, .normalize = true}),
        identity_(encoder().identity()),
        writer_(path, {encoder().lasting_name(), identity_, embedder_.dimensions()}) {
    AtomicFile::remove_abandoned(path);
  }

  void add(const Document& document) {
    std::vector<SourcePassage> passages = with_place(
        [&] {
          return valid_utf8_prefix(document.source) == document.source.size() &&
                         !document.source.empty()
                     ? document.source
                     : "a document";
        },
        [&] {
          check_document(document, options_.limits);
          return split_into_passages(document);
        });
    ++summary_.documents;
    if (earlier_) added_.insert(hash_bytes(document.source));
    for (SourcePassage& passage : passages) queue(std::move(passage));
  }

  bool remove(const std::string& source) {
    bool held = false;
    for (const std::string& scope : {source, plain_scope(source)}) {
      removed_.insert(hash_bytes(scope));
      held = held || (earlier_ && earlier_->any_holder(field_term(kSourceField, scope),
                                                       [](std::size_t) { return true; }));
    }
    return held;
  }

  IndexSummary finish() {
    for (std::size_t number = 0; earlier_ && number < earlier_->passages(); ++number) {
      SourcePassage passage = earlier_->passage(number);
      if (added_.contains(hash_bytes(passage.source))) continue;
      bool kept = options_.keep_others;
      for_each_scope(passage.source, [&](std::string_view scope) {
        kept = kept && !removed_.contains(hash_bytes(scope));
      });
      if (kept) {
        queue(std::move(passage));
      } else {
        ++summary_.removed;
      }
    }
    flush();
    // A wrong path must not empty a good index.
    if (writer_.passages() == 0 && !options_.keep_others)
      fail(ErrorCode::invalid_argument, "{}: there is no text to index", path_.string());
    if (stamp_of(path_) != stamp_)
      fail(ErrorCode::io, "{}: something else changed it meanwhile, so it was left as it is",
           path_.string());
    writer_.commit();
    summary_.passages = writer_.passages();
    return summary_;
  }

  /// After a failure in the middle of writing, the file would lack passages.
  bool broken = false;

 private:
  static constexpr std::size_t kBatch = 128;

  [[nodiscard]] const Model& encoder() { return embedder_.encoder().model(); }

  void queue(SourcePassage passage) {
    waiting_.push_back(std::move(passage));
    if (waiting_.size() == kBatch) flush();
  }

  [[nodiscard]] std::optional<StoredVector> known_vector(std::uint64_t key) {
    std::optional<StoredVector> vector;
    if (!earlier_ || earlier_->directory().encoder_identity != identity_) return vector;
    earlier_->require(earlier_->directory().dimensions == embedder_.dimensions());
    earlier_->any_holder(
        key,
        [&](std::size_t number) {
          vector = earlier_->vector(last_found_ = number);
          return true;
        },
        last_found_);
    return vector;
  }

  void flush() {
    broken = true;
    throw_if_cancelled(options_.cancellation);
    std::vector<std::optional<StoredVector>> known;
    std::vector<std::string> texts;
    for (const SourcePassage& passage : waiting_) {
      if (!known.emplace_back(known_vector(passage.key()))) texts.push_back(passage.titled_text());
    }
    const Embeddings vectors = embedder_.embed(
        std::vector<std::string_view>(texts.begin(), texts.end()), options_.cancellation);
    summary_.embedded += texts.size();
    for (std::size_t i = 0, next = 0; i < waiting_.size(); ++i) {
      if (const std::optional<StoredVector>& vector = known[i]) {
        writer_.add(std::move(waiting_[i]), *vector);
      } else {
        writer_.add(std::move(waiting_[i]), QuantizedVector(vectors[next++]).stored());
      }
    }
    waiting_.clear();
    broken = false;
  }

  fs::path path_;
  IndexOptions options_;
  std::string stamp_;
  std::optional<IndexFile> earlier_;
  Embedder embedder_;
  std::uint64_t identity_;
  IndexWriter writer_;
  std::vector<SourcePassage> waiting_;
  std::unordered_set<std::uint64_t> added_;
  std::unordered_set<std::uint64_t> removed_;
  IndexSummary summary_;
  std::size_t last_found_ = 0;  ///< Documents mostly come in their old order.
};

namespace {

template <class Work>
Work& usable(const std::unique_ptr<Work>& work) {
  if (!work || work->broken)
    fail(ErrorCode::invalid_argument, "the index builder has finished, or failed earlier");
  return *work;
}

}  // namespace

IndexBuilder::IndexBuilder(const fs::path& path, const IndexOptions& options)
    : work_(std::make_unique<Work>(path, options)) {}
IndexBuilder::IndexBuilder(IndexBuilder&& other) noexcept = default;
IndexBuilder& IndexBuilder::operator=(IndexBuilder&& other) noexcept = default;
IndexBuilder::~IndexBuilder() = default;

void IndexBuilder::add(const Document& document) { usable(work_).add(document); }
bool IndexBuilder::remove(const std::string& source) { return usable(work_).remove(source); }
IndexSummary IndexBuilder::finish() { return usable(std::exchange(work_, nullptr)).finish(); }

}  // namespace askwell
