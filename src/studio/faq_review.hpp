#pragma once

#include <mutex>

#include "askwell/learn/review.hpp"
#include "studio/living_faq.hpp"
#include "studio/request.hpp"

namespace askwell::studio {

/// The live questions that the FAQ could not answer well, and the admin's decisions about them.
class FaqReview {
 public:
  /// At most `limit` questions wait.
  FaqReview(Database& database, const ModelPool& pool, LivingFaq& faq, FaqResources resources,
            std::size_t limit, Notice notice);

  /// Adds a question to the queue. A failure to store it is reported, and is no error.
  void note(std::string_view question);

  Record queue(const Request& request);
  Record decide(const Request& request);
  Record entries(const Request& request);
  Record edit(const Request& request);

 private:
  void add_entry(Connection& sql, const std::string& label, const std::string& answer) const;

  Database& database_;
  const ModelPool& pool_;
  LivingFaq& faq_;
  std::size_t limit_;
  Limits limits_;
  Notice notice_;
  std::size_t waiting_;  ///< Used only inside a write, which is its lock.
  std::mutex choosing_;
  ReviewQueue queue_;
};

}  // namespace askwell::studio
