#include "askwell/learn/review.hpp"

#include "faq_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_review {
  std::shared_ptr<const askwell_cancellation> cancellation;
  ReviewQueue queue;
};

struct askwell_review_groups {
  askwell_review_groups(std::vector<ReviewGroup> found, const askwell_faq_model* faq)
      : owned(std::move(found)), answers(answers_of(owned), faq != nullptr ? faq->view : nullptr) {
    groups.reserve(owned.size());
    for (const ReviewGroup& group : owned)
      groups.push_back({group.questions.data(), group.questions.size()});
  }

  static std::vector<FaqAnswer> answers_of(std::span<const ReviewGroup> found) {
    std::vector<FaqAnswer> all;
    for (const ReviewGroup& group : found) {
      if (group.answer) all.push_back(*group.answer);
    }
    return all;
  }

  std::vector<ReviewGroup> owned;
  askwell_faq_answers answers;
  std::vector<askwell_review_group> groups;
};

askwell_status askwell_review_create(const askwell_faq_train_options* options,
                                     const askwell_cancellation* cancellation,
                                     askwell_review** review, askwell_error** error) {
  return create(review, error, [&] {
    return askwell_review{share(cancellation),
                          ReviewQueue(faq_resources(read_options(options), cancellation))};
  });
}

askwell_status askwell_review_next(askwell_review* review, const askwell_faq_model* faq,
                                   const askwell_text* waiting, const size_t* times, size_t count,
                                   size_t wanted, askwell_review_groups** groups,
                                   askwell_error** error) {
  return create(groups, error, [&] {
    std::vector<LiveQuestion> questions;
    for (const std::string_view text : views(waiting, count, "waiting"))
      questions.push_back({std::string(text), times != nullptr ? times[questions.size()] : 1});
    return askwell_review_groups(
        require(review, "review")
            .queue.next(faq != nullptr ? &faq->view->model : nullptr, questions, wanted),
        faq);
  });
}

void askwell_review_free(askwell_review* review) { delete review; }

const askwell_review_group* askwell_review_groups_get(const askwell_review_groups* groups,
                                                      size_t index) {
  return groups != nullptr ? item(groups->groups, index) : nullptr;
}

const askwell_faq_answers* askwell_review_groups_answers(const askwell_review_groups* groups) {
  return groups != nullptr ? &groups->answers : nullptr;
}

void askwell_review_groups_free(askwell_review_groups* groups) { delete groups; }
