#pragma once

#include <mutex>

#include "askwell/learn/model_pool.hpp"
#include "faq_handles.hpp"
#include "index_handles.hpp"
#include "reader_handles.hpp"

struct askwell_reply {
  askwell_reply(askwell::Reply given, std::shared_ptr<const askwell::capi::FaqView> entries);

  askwell::Reply owned;
  std::shared_ptr<const askwell::capi::FaqView> faq;
  askwell::capi::HitViews nearest;
  std::deque<askwell::capi::CitationView> citations;
  std::vector<askwell_hit> quotes;
  askwell_reply_info info{};
};

struct askwell_pool {
  /// The entries of the FAQ that the lease has.
  [[nodiscard]] std::shared_ptr<const askwell::capi::FaqView> faq_of(
      const askwell::ModelPool::Lease& lease);

  askwell::ModelPool pool;
  std::shared_ptr<const askwell::capi::FaqView> faq;
  std::mutex faq_mutex{};
};

namespace askwell::capi {

std::pair<Knowledge, AssistantOptions> read_knowledge(const askwell_assistant_options& given);

}  // namespace askwell::capi
