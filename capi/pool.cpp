#include "assistant_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

std::shared_ptr<const FaqView> askwell_pool::faq_of(const ModelPool::Lease& lease) {
  const std::optional<FaqModel>& model = lease.knowledge().faq;
  if (!model) return nullptr;
  if (const std::scoped_lock lock(faq_mutex); faq && &faq->model.data() == &model->data())
    return faq;
  return std::make_shared<FaqView>(*model);  // It is being replaced.
}

askwell_status askwell_pool_create(const askwell_assistant_options* knowledge,
                                   const askwell_pool_options* options, askwell_pool** pool,
                                   askwell_error** error) {
  return create(pool, error, [&] {
    const askwell_assistant_options parts = read_options(knowledge);
    const askwell_pool_options given = read_options(options);
    if (read_options(parts.reader_options).use_cuda != 0)
      fail(ErrorCode::unsupported, "a pool runs on the CPU, so `use_cuda` must be 0");
    const auto [known, answering] = read_knowledge(parts);
    PoolOptions chosen{answering, given.workers};
    set_if_given(chosen.queue, given.queue);
    return askwell_pool{ModelPool(known, chosen), parts.faq != nullptr ? parts.faq->view : nullptr};
  });
}

askwell_status askwell_pool_ask(askwell_pool* pool, askwell_conversation* conversation,
                                const char* question, size_t length,
                                const askwell_text_pair* filter, size_t filter_count,
                                const askwell_cancellation* cancellation, askwell_reply** reply,
                                askwell_error** error) {
  return create_in(conversation, reply, error, [&] {
    ModelPool::Lease lease = require(pool, "pool").pool.acquire(cancellation);
    std::shared_ptr<const FaqView> entries = pool->faq_of(lease);
    Conversation alone;
    return askwell_reply(
        lease.assistant().ask(conversation != nullptr ? conversation->conversation : alone,
                              view({question, length}, "question"),
                              to_pairs(filter, filter_count, "filter"), cancellation),
        std::move(entries));
  });
}

askwell_status askwell_pool_read(askwell_pool* pool, askwell_conversation* conversation,
                                 const char* question, size_t question_length, const char* passage,
                                 size_t passage_length, const askwell_cancellation* cancellation,
                                 askwell_reply** reply, askwell_error** error) {
  return create_in(conversation, reply, error, [&] {
    ModelPool::Lease lease = require(pool, "pool").pool.acquire(cancellation);
    Conversation alone;
    return askwell_reply(
        ask_passage(lease.reader(), conversation != nullptr ? conversation->conversation : alone,
                    view({question, question_length}, "question"),
                    {"passage", std::string(view({passage, passage_length}, "passage"))},
                    cancellation),
        nullptr);
  });
}

askwell_status askwell_pool_ask_faq(askwell_pool* pool, const char* question, size_t length,
                                    const askwell_cancellation* cancellation,
                                    askwell_faq_answers** answers, askwell_error** error) {
  return create(answers, error, [&] {
    ModelPool::Lease lease = require(pool, "pool").pool.acquire(cancellation);
    return askwell_faq_answers(
        {lease.faq().ask(view({question, length}, "question"), cancellation)}, pool->faq_of(lease));
  });
}

askwell_status askwell_pool_search(askwell_pool* pool, const char* question, size_t length,
                                   size_t top, const askwell_text_pair* filter, size_t filter_count,
                                   const askwell_cancellation* cancellation, askwell_hits** hits,
                                   askwell_error** error) {
  return create(hits, error, [&] {
    ModelPool::Lease lease = require(pool, "pool").pool.acquire(cancellation);
    return askwell_hits{HitViews(lease.searcher().search(
        view({question, length}, "question"), top != 0 ? top : Searcher::kDefaultTop,
        to_pairs(filter, filter_count, "filter"), cancellation))};
  });
}

askwell_status askwell_pool_replace(askwell_pool* pool, const askwell_model* reader,
                                    const askwell_faq_model* faq, const askwell_index* index,
                                    askwell_error** error) {
  return guard(error, [&] {
    const std::scoped_lock lock(require(pool, "pool").faq_mutex);
    pool->pool.update([&](Knowledge& knowledge) {
      if (reader != nullptr) knowledge.reader = reader->model;
      if (faq != nullptr) knowledge.faq = faq->view->model;
      if (index != nullptr) knowledge.index = index->index;
    });
    if (faq != nullptr) pool->faq = faq->view;
  });
}

askwell_status askwell_pool_get_load(const askwell_pool* pool, askwell_pool_load* load,
                                     askwell_error** error) {
  return guard(error, [&] {
    check_struct_size(require(load, "load").size);
    const PoolLoad now = require(pool, "pool").pool.load();
    write_sized({0, now.running, now.waiting, now.refused}, *load);
  });
}

void askwell_pool_free(askwell_pool* pool) { delete pool; }
