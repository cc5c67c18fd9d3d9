#include "askwell/search/index.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "askwell/text/sentence.hpp"
#include "search/index_file.hpp"

namespace askwell {
namespace {

using namespace search;

/// BM25's share of the fused score.
constexpr float kLexicalShare = 0.4F;

struct Scored {
  float score;
  float cosine;
  float lexical;
  std::size_t number;
};

bool better(const Scored& a, const Scored& b) {
  return std::pair(b.score, a.number) < std::pair(a.score, b.number);
}

Scored fuse(float cosine, float lexical, std::size_t number) {
  return {(1 - kLexicalShare) * cosine + kLexicalShare * lexical, cosine, lexical, number};
}

Hit to_hit(const Scored& scored, const IndexFile& file) {
  return {scored.number, file.passage(scored.number), std::clamp(scored.score, 0.0F, 1.0F),
          scored.cosine, scored.lexical};
}

/// A source counts as it is given, and as a path.
Filter spelled_out(Filter filter) {
  for (std::size_t i = 0, given = filter.size(); i < given; ++i) {
    if (filter[i].first == kSourceField)
      filter.emplace_back(kSourceField, plain_scope(filter[i].second));
  }
  return filter;
}

/// One query against one index.
class Scan {
 public:
  Scan(const IndexFile& file, const SearchQuery& query, const Filter& filter,
       const kernels::FloatOps& floats)
      : file_(file), segments_(file.directory().segments), floats_(floats), vector_(query.vector) {
    if (vector_.size() != file.directory().dimensions)
      fail(ErrorCode::invalid_argument, "the query was prepared for another index");
    vector_.resize(file.directory().vector_bytes());
    float total = 1e-9F;
    for (const auto& [term, weight] : query.terms) {
      Term& found = terms_.emplace_back();
      std::size_t holding = 0;
      for (const Segment& segment : segments_)
        holding += found.postings.emplace_back(file.postings(segment, term)).holders.size();
      total += found.weight = weight * bm25::rarity(holding, file.passages());
    }
    for (Term& term : terms_) term.weight /= total;
    for (const auto& [name, value] : spelled_out(filter))
      fields_[name].push_back(field_term(name, value));
  }

  /// Keeps in the heap `best` the `count` best of those that it holds and of the segment's.
  void score(std::size_t index, std::size_t count, std::vector<Scored>& best,
             float* scratch) const {
    const Segment& segment = segments_[index];
    const std::span cosines(scratch, segment.passages);
    const std::span lexical(scratch + segment.passages, segment.passages);
    const std::vector<bool> allowed = apply_filter(segment);
    if (!fields_.empty() && std::ranges::count(allowed, true) == 0) return;
    add_lexical(index, lexical);
    const std::size_t width = vector_.size();
    const auto units = file_.array<std::int8_t>(segment.vectors, segment.passages * width);
    const auto steps = file_.array<float>(segment.vector_steps, segment.passages);
    if (fields_.empty())
      floats_.dot_rows(vector_.data(), units.data(), width, segment.passages, cosines.data());
    for (std::size_t i = 0; i < segment.passages; ++i) {
      if (!fields_.empty()) {
        if (!allowed[i]) continue;
        floats_.dot_rows(vector_.data(), &units[i * width], width, 1, &cosines[i]);
      }
      const Scored scored = fuse(cosines[i] * steps[i], lexical[i], file_.first(index) + i);
      if (best.size() == count && !better(scored, best.front())) continue;
      file_.require(std::isfinite(scored.score));
      best.push_back(scored);
      std::ranges::push_heap(best, better);
      if (best.size() <= count) continue;
      std::ranges::pop_heap(best, better);
      best.pop_back();
    }
  }

  [[nodiscard]] Scored score(std::size_t number, float* scratch) const {
    const auto [segment, own] = file_.locate(number);
    add_lexical(static_cast<std::size_t>(segment - segments_.data()), {scratch, segment->passages});
    const StoredVector stored = file_.vector(number);
    float units = 0;
    floats_.dot_rows(vector_.data(), stored.units.data(), vector_.size(), 1, &units);
    return fuse(units * stored.step, scratch[own], number);
  }

 private:
  struct Term {
    std::vector<Postings> postings;  ///< In each segment.
    float weight = 0;
  };

  void add_lexical(std::size_t index, std::span<float> lexical) const {
    const auto lengths = file_.array<float>(segments_[index].lengths, lexical.size());
    const float per_word = static_cast<float>(file_.passages()) /
                           static_cast<float>(std::max<std::uint64_t>(file_.directory().words, 1));
    std::ranges::fill(lexical, 0);
    for (const Term& term : terms_) {
      const Postings& postings = term.postings[index];
      for (std::size_t i = 0; i < postings.holders.size(); ++i) {
        const std::uint16_t holder = postings.holders[i];
        lexical[holder] +=
            term.weight * bm25::strength(postings.counts[i], lengths[holder] * per_word);
      }
    }
  }

  [[nodiscard]] std::vector<bool> apply_filter(const Segment& segment) const {
    std::vector<bool> allowed;
    for (const auto& [name, values] : fields_) {
      std::vector<bool> still(segment.passages);
      for (const TermId value : values) {
        for (const std::uint16_t holder : file_.postings(segment, value).holders)
          still[holder] = allowed.empty() || allowed[holder];
      }
      allowed = std::move(still);
    }
    return allowed;
  }

  const IndexFile& file_;
  std::span<const Segment> segments_;
  const kernels::FloatOps& floats_;
  std::vector<float> vector_;
  std::vector<Term> terms_;
  std::map<std::string, std::vector<TermId>> fields_;
};

}  // namespace

Index Index::open(const std::filesystem::path& path, const EncoderSource& encoder) {
  auto file = std::make_shared<const IndexFile>(path);
  const Directory& directory = file->directory();
  auto model = with_place(
      [&] { return path.string(); },
      [&] { return require_encoder(encoder, directory.encoder_name, directory.encoder_identity); });
  return {std::move(file), std::move(model)};
}

std::size_t Index::passages() const { return file_->passages(); }
SourcePassage Index::passage(std::size_t number) const { return file_->passage(number); }

std::optional<std::size_t> Index::find(std::uint64_t key, std::string_view source) const {
  std::size_t found = 0;
  const bool any = file_->any_holder(
      key, [&](std::size_t number) { return passage(found = number).source == source; });
  return any ? std::optional(found) : std::nullopt;
}

bool passes(const SourcePassage& passage, const Filter& filter) {
  Metadata held = passage.metadata;
  for_each_scope(passage.source,
                 [&](std::string_view scope) { held.emplace_back(kSourceField, scope); });
  std::map<std::string, bool> met;
  for (const auto& wanted : spelled_out(filter))
    met[wanted.first] |= std::ranges::count(held, wanted) != 0;
  return std::ranges::all_of(met, [](const auto& field) { return field.second; });
}

SearchQuery SearchQuery::mixed(const SearchQuery& other, float share) const {
  if (other.vector.size() != vector.size())
    fail(ErrorCode::invalid_argument, "the queries are for different indexes");
  SearchQuery result{vector, {}};
  float square = 1e-12F;
  for (std::size_t i = 0; i < vector.size(); ++i) {
    result.vector[i] = std::lerp(vector[i], other.vector[i], share);
    square += result.vector[i] * result.vector[i];
  }
  for (float& value : result.vector) value /= std::sqrt(square);
  for (const auto& [term, weight] : terms) result.terms.emplace_back(term, weight * (1 - share));
  for (const auto& [term, weight] : other.terms) result.terms.emplace_back(term, weight * share);
  return result;
}

Searcher::Searcher(Index index, const SearchOptions& options)
    : index_(std::move(index)),
      limits_(options.limits),
      embedder_(index_.encoder(), {.session = options.session, .normalize = true}),
      scratch_(embedder_.encoder().threads().size()) {}

SearchQuery Searcher::prepare(std::string_view question, const Cancellation* cancellation) {
  constexpr std::size_t kMostTerms = 64;
  check_question(question, limits_);
  SearchQuery query{embedder_.embed(question, cancellation), {}};
  terms_.for_each(question, [&](TermId term, std::size_t) {
    if (query.terms.size() < kMostTerms &&
        std::ranges::count(query.terms, std::pair(term, 1.0F)) == 0)
      query.terms.emplace_back(term, 1);
  });
  return query;
}

Hit Searcher::rate(const SearchQuery& query, std::size_t number) {
  const Scan scan(index_.file(), query, {}, *embedder_.encoder().kernel().floats);
  return to_hit(scan.score(number, scratch_.front().reserve(2 * kSegmentPassages)), index_.file());
}

std::vector<Hit> Searcher::search(const SearchQuery& query, std::size_t top, const Filter& filter) {
  const IndexFile& file = index_.file();
  const Scan scan(file, query, filter, *embedder_.encoder().kernel().floats);
  top = std::min(top, file.passages());
  // Copies of one text crowd others out, so more is fetched until there is enough.
  for (std::size_t count = 4 * top + 16;; count *= 8) {
    std::vector<std::vector<Scored>> best(scratch_.size());
    embedder_.encoder().threads().run(
        file.directory().segments.size(), [&](std::size_t segment, std::size_t worker) {
          scan.score(segment, count, best[worker], scratch_[worker].reserve(2 * kSegmentPassages));
        });
    std::vector<Scored> all;
    for (const std::vector<Scored>& own : best) all.insert(all.end(), own.begin(), own.end());
    std::ranges::sort(all, better);
    all.resize(std::min(all.size(), count));
    std::vector<Hit> hits;
    std::unordered_set<std::uint64_t> texts;
    for (auto next = all.begin(); next != all.end() && hits.size() < top; ++next) {
      Hit hit = to_hit(*next, file);
      if (texts.insert(hash_bytes(hit.passage.text())).second) hits.push_back(std::move(hit));
    }
    if (hits.size() == top || all.size() < count) return hits;
  }
}

}  // namespace askwell
