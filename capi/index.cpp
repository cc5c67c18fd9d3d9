#include "askwell/formats/sources.hpp"
#include "askwell/search/index_builder.hpp"
#include "index_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_index_builder {
  std::shared_ptr<const askwell_cancellation> cancellation;
  IndexBuilder builder;
  SourceOptions reading;
  std::deque<SkippedFile> skipped{};
};

struct askwell_searcher {
  Searcher searcher;
};

CitationView::CitationView(Citation cited)
    : owned_(std::move(cited)),
      metadata_(to_c_pairs(owned_.metadata)),
      view_{to_c(owned_.source),
            to_c(owned_.title),
            to_c(owned_.heading),
            owned_.start,
            owned_.end,
            owned_.line,
            owned_.utterance.value_or(ASKWELL_NO_UTTERANCE),
            metadata_.data(),
            metadata_.size()} {}

HitViews::HitViews(std::vector<Hit> found) : owned_(std::move(found)) {
  for (const Hit& hit : owned_) {
    const std::string& text = hit.passage.text();
    hits.push_back({to_c(text), citations_.emplace_back(cite(hit.passage, {0, text.size()})).view(),
                    hit.score, hit.cosine, hit.lexical, to_c(""), to_c("")});
  }
}

askwell_status askwell_index_builder_create(const char* path, size_t path_length,
                                            const askwell_index_options* options,
                                            const askwell_cancellation* cancellation,
                                            askwell_index_builder** builder,
                                            askwell_error** error) {
  return create(builder, error, [&] {
    const askwell_index_options given = read_options(options);
    SourceOptions reading;
    reading.input.encoding = view(given.encoding, "encoding");
    reading.titles = given.no_titles == 0;
    reading.site = view(given.site, "site");
    reading.progress = progress(given);
    reading.cancellation = cancellation;
    Limits& limits = reading.input.limits;
    set_if_given(limits.max_passage_bytes, given.max_passage_bytes);
    set_if_given(limits.max_file_bytes, given.max_file_bytes);
    set_if_given(limits.max_nesting, given.max_nesting);
    set_if_given(limits.max_question_bytes, given.max_question_bytes);
    return askwell_index_builder{
        share(cancellation),
        IndexBuilder(capi::path({path, path_length}, "path"),
                     {encoder_source(given.encoder), given.keep_others != 0, session_options(given),
                      limits, cancellation}),
        reading};
  });
}

askwell_status askwell_index_builder_add_text(askwell_index_builder* builder,
                                              const askwell_document* document,
                                              askwell_error** error) {
  return guard(error, [&] {
    const askwell_document given = read_options(&require(document, "document"));
    Document own = text_document(std::string(view(given.source, "source")),
                                 std::string(view(given.text, "text")),
                                 std::string(view(given.title, "title")));
    own.metadata = to_pairs(given.metadata, given.metadata_count, "metadata");
    require(builder, "builder").builder.add(own);
  });
}

askwell_status askwell_index_builder_add_files(askwell_index_builder* builder,
                                               const askwell_text* paths, size_t count,
                                               askwell_error** error) {
  return guard(error, [&] {
    askwell_index_builder& handle = require(builder, "builder");
    std::vector<std::filesystem::path> files;
    for (const askwell_text& file : array(paths, count, "paths"))
      files.emplace_back(path(file, "paths"));
    std::ranges::move(add_sources(handle.builder, files, handle.reading),
                      std::back_inserter(handle.skipped));
  });
}

askwell_text_pair askwell_index_builder_skipped(const askwell_index_builder* builder,
                                                size_t index) {
  if (builder == nullptr || index >= builder->skipped.size()) return {};
  return {to_c(builder->skipped[index].path), to_c(builder->skipped[index].reason)};
}

askwell_status askwell_index_builder_remove(askwell_index_builder* builder, const char* source,
                                            size_t length, askwell_error** error) {
  return guard(error, [&] {
    const std::string name(view({source, length}, "source"));
    if (!require(builder, "builder").builder.remove(name))
      fail(ErrorCode::not_found, "the index has no source {}", name);
  });
}

askwell_status askwell_index_builder_finish(askwell_index_builder* builder,
                                            askwell_index_summary* summary, askwell_error** error) {
  return guard(error, [&] {
    if (summary != nullptr) check_struct_size(summary->size);
    const IndexSummary made = require(builder, "builder").builder.finish();
    if (summary != nullptr)
      write_sized({0, made.documents, made.passages, made.embedded, made.removed}, *summary);
  });
}

void askwell_index_builder_free(askwell_index_builder* builder) { delete builder; }

askwell_status askwell_index_open(const char* path, size_t path_length,
                                  const askwell_model* encoder, askwell_index** index,
                                  askwell_error** error) {
  return create(index, error, [&] {
    return askwell_index{
        Index::open(capi::path({path, path_length}, "path"), encoder_source(encoder))};
  });
}

size_t askwell_index_passages(const askwell_index* index) {
  return index != nullptr ? index->index.passages() : 0;
}

void askwell_index_free(askwell_index* index) { delete index; }

askwell_status askwell_searcher_create(const askwell_index* index,
                                       const askwell_searcher_options* options,
                                       askwell_searcher** searcher, askwell_error** error) {
  return create(searcher, error, [&] {
    const askwell_searcher_options given = read_options(options);
    SearchOptions chosen{session_options(given)};
    set_if_given(chosen.limits.max_question_bytes, given.max_question_bytes);
    return askwell_searcher{Searcher(require(index, "index").index, chosen)};
  });
}

askwell_status askwell_searcher_search(askwell_searcher* searcher, const char* question,
                                       size_t length, size_t top, const askwell_text_pair* filter,
                                       size_t filter_count,
                                       const askwell_cancellation* cancellation,
                                       askwell_hits** hits, askwell_error** error) {
  return create(hits, error, [&] {
    return askwell_hits{
        HitViews(require(searcher, "searcher")
                     .searcher.search(view({question, length}, "question"),
                                      top != 0 ? top : Searcher::kDefaultTop,
                                      to_pairs(filter, filter_count, "filter"), cancellation))};
  });
}

void askwell_searcher_free(askwell_searcher* searcher) { delete searcher; }

const askwell_hit* askwell_hits_get(const askwell_hits* hits, size_t rank) {
  return hits != nullptr ? item(hits->views.hits, rank) : nullptr;
}

void askwell_hits_free(askwell_hits* hits) { delete hits; }
