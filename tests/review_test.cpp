#include "askwell/learn/review.hpp"

#include <fmt/ranges.h>

#include <numeric>
#include <set>

#include "askwell/faq/training.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test {
namespace {

using Waiting = std::vector<LiveQuestion>;
using Groups = std::vector<std::vector<std::size_t>>;

const std::shared_ptr<const Model>& topic_encoder() {
  static const auto model = topic_model().load();
  return model;
}

FaqResources with_topics() { return {use_encoder(topic_encoder()), {.threads = 1}}; }

FaqResources without_models() {
  return {[](const std::string& name) -> std::shared_ptr<const Model> {
            throw std::logic_error("it loaded " + name);
          },
          {.threads = 1}};
}

FaqData card_entries() {
  return {
      {{"lost_card", "", {"I lost my card", "my card was stolen", "someone took my card"}},
       {"new_pin", "", {"how do I change my pin", "I forgot my pin", "reset the pin number"}},
       {"transfer",
        "",
        {"how long does a transfer take", "when will my transfer arrive", "transfer is slow"}}}};
}

FaqModel lexical_faq(FaqData data = card_entries()) {
  return train_faq(std::move(data),
                   {.vectoriser = Vectoriser::tfidf, .classifier = Classifier::svm},
                   without_models());
}

FaqModel topic_faq(const FaqResources& resources = with_topics()) {
  return train_faq(
      {{{"rail", "", {"trains", "late trains"}}, {"dental", "", {"teeth", "my teeth"}}}},
      {.classifier = Classifier::svm}, resources);
}

/// Adds questions that share `subject` and little else.
void add_questions(Waiting& waiting, std::string_view subject, std::size_t count) {
  std::mt19937 random(static_cast<unsigned>(waiting.size()));
  for (std::size_t i = 0; i < count; ++i) {
    std::string text(subject);
    for (std::size_t letter = 0; letter < 12; ++letter)
      text += fmt::format("{}{:c}", letter % 6 == 0 ? " " : "", 'a' + random() % 26);
    waiting.push_back({text});
  }
}

Groups members(const std::vector<ReviewGroup>& groups) {
  Groups all;
  for (const ReviewGroup& group : groups) all.push_back(group.questions);
  return all;
}

/// The first word of each representative.
std::multiset<std::string> subjects(const std::vector<ReviewGroup>& groups,
                                    const Waiting& waiting) {
  std::multiset<std::string> words;
  for (const ReviewGroup& group : groups) {
    const std::string& text = waiting.at(group.questions.at(0)).text;
    words.insert(text.substr(0, text.find(' ')));
  }
  return words;
}

void check_each_once(const std::vector<ReviewGroup>& groups, std::size_t questions) {
  std::vector<std::size_t> seen;
  for (const ReviewGroup& group : groups) std::ranges::copy(group.questions, back_inserter(seen));
  std::ranges::sort(seen);
  std::vector<std::size_t> all(questions);
  std::iota(all.begin(), all.end(), 0);
  CHECK((seen == all));
}

TEST_CASE("rejected, tied and unsure answers need review, and sure ones do not") {
  const auto answer = [](FaqReason reason, float confidence, bool tied = false) {
    return FaqAnswer{reason, confidence, tied, {}};
  };
  CHECK_FALSE(needs_review(answer(FaqReason::answered, 0.95F)));
  CHECK(needs_review(answer(FaqReason::answered, 0.55F)));
  CHECK(needs_review(answer(FaqReason::answered, 0.95F, true)));
  CHECK(needs_review(answer(FaqReason::unsupported, 0.95F)));
  CHECK(needs_review(answer(FaqReason::not_a_question, 0)));
}

TEST_CASE("500 questions and no labels: picks are diverse, and never empty while any remain") {
  Waiting waiting;
  add_questions(waiting, "trains", 440);
  add_questions(waiting, "teeth", 50);
  add_questions(waiting, "soil", 10);
  ReviewQueue queue(with_topics());
  const std::vector<ReviewGroup> first = queue.next(nullptr, waiting, 3);
  CHECK(subjects(first, waiting) == std::multiset<std::string>{"trains", "teeth", "soil"});
  CHECK(first.at(0).questions.at(0) < 440);
  CHECK_FALSE(first.at(0).answer.has_value());

  while (!waiting.empty()) {
    const std::vector<ReviewGroup> groups = queue.next(nullptr, waiting, 40);
    REQUIRE_FALSE(groups.empty());
    for (const ReviewGroup& group : groups) {
      REQUIRE_FALSE(group.questions.empty());
      for (const std::size_t question : group.questions) waiting.at(question).text.clear();
    }
    std::erase_if(waiting, [](const LiveQuestion& question) { return question.text.empty(); });
    CHECK((groups.size() == 40 || waiting.empty()));
  }
  CHECK(queue.next(nullptr, waiting, 40).empty());
}

TEST_CASE("a lexical FAQ loads no model, and spreads its picks over subjects that it lacks") {
  const FaqModel model = lexical_faq();
  Waiting waiting;
  add_questions(waiting, "mortgage interest payment holiday", 60);
  add_questions(waiting, "branch opening hours weekend", 20);
  add_questions(waiting, "cheque book ordering fee", 10);
  CHECK(subjects(ReviewQueue(without_models()).next(&model, waiting, 3), waiting) ==
        std::multiset<std::string>{"mortgage", "branch", "cheque"});
}

TEST_CASE("a subject that was marked out of scope gives way to a rarer one") {
  Waiting waiting;
  add_questions(waiting, "trains", 12);
  add_questions(waiting, "soil", 4);
  FaqData data{{{"dental", "", {"teeth"}}}};
  const auto first_subject = [&] {
    const FaqModel model = train_faq(data, {.classifier = Classifier::svm}, with_topics());
    return *subjects(ReviewQueue(without_models()).next(&model, waiting, 1), waiting).begin();
  };
  CHECK(first_subject() == "trains");
  data.out_of_scope = {"when do trains run"};
  CHECK(first_subject() == "soil");
}

TEST_CASE("sure questions come last, and each group has the answer that asking gives") {
  const FaqModel lexical = lexical_faq();
  const FaqModel hybrid = topic_faq();
  for (const auto& [model, sure, unsure] : {std::tuple(&lexical, "I lost my card", "card or pin"),
                                            std::tuple(&hybrid, "late trains", "soil")}) {
    const Waiting waiting = {{sure, 1'000'000}, {unsure}};
    const std::vector<ReviewGroup> groups = ReviewQueue(without_models()).next(model, waiting, 5);
    REQUIRE(members(groups) == Groups{{1}, {0}});
    for (const ReviewGroup& group : groups) {
      const FaqAnswer asked = Faq(*model).ask(waiting[group.questions[0]].text);
      const FaqAnswer& given = group.answer.value();
      CHECK(given.reason == asked.reason);
      CHECK(given.confidence == asked.confidence);
      CHECK(given.candidates.at(0).entry == asked.candidates.at(0).entry);
      CHECK(given.candidates.size() == model->data().entries.size());
    }
  }
}

TEST_CASE("of two questions alike in doubt, the one asked more often comes first") {
  ReviewQueue queue(with_topics());
  CHECK(members(queue.next(nullptr, Waiting{{"trains", 1}, {"teeth", 9}}, 1)) == Groups{{1}});
  CHECK(members(queue.next(nullptr, Waiting{{"trains", 9}, {"teeth", 1}}, 1)) == Groups{{0}});
  CHECK(members(queue.next(nullptr, Waiting{{"trains", 2}, {"teeth"}, {"Teeth"}, {"TEETH"}}, 1)) ==
        Groups{{1, 2, 3}});
}

Groups sorted_members(const std::vector<ReviewGroup>& groups) {
  Groups all = members(groups);
  for (std::vector<std::size_t>& group : all) std::ranges::sort(group);
  std::ranges::sort(all);
  return all;
}

TEST_CASE("near-duplicates are grouped, and questions that differ in a key word are not") {
  const FaqModel model = lexical_faq();
  const Waiting waiting = {{"How do I open a savings account?"},
                           {"how do i open a savings account"},
                           {"How do I close a savings account?"},
                           {"  HOW DO I OPEN A SAVINGS ACCOUNT?"},
                           {"???"},
                           {"???"},
                           {"!!!"}};
  CHECK(sorted_members(ReviewQueue(without_models()).next(&model, waiting, 9)) ==
        Groups{{0, 1, 3}, {2}, {4, 5}, {6}});
}

TEST_CASE("with an encoder, near-duplicates are close in both meaning and words") {
  const Waiting waiting = {{"could you tell me where I can find out more about trains"},
                           {"could you tell me where I can find out more about trains, please"},
                           {"could you tell me where I can find out more about teeth"},
                           {"trains cancelled overnight"}};
  CHECK(sorted_members(ReviewQueue(with_topics()).next(nullptr, waiting, 9)) ==
        Groups{{0, 1}, {2}, {3}});
}

TEST_CASE("a queue longer than the shortlist is served in full, and finds every duplicate") {
  const FaqModel model = lexical_faq();
  Waiting waiting;
  add_questions(waiting, "a", 4200);
  for (std::size_t i = 0; i < 100; ++i) waiting.push_back({waiting[i].text + "?"});
  const std::vector<ReviewGroup> groups = ReviewQueue(without_models()).next(&model, waiting, 9999);
  CHECK(groups.size() == 4200);
  check_each_once(groups, waiting.size());
}

/// Counts the texts that a queue embeds and answers.
struct CountingQueue {
  CountingQueue() {
    FaqResources resources = with_topics();
    resources.progress = [this](std::string_view stage, std::size_t done, std::size_t) {
      (stage == "embedding" ? work.first : work.second) = done;
    };
    queue = ReviewQueue(resources);
  }

  /// Also checks that what it has cached changes nothing.
  std::pair<std::size_t, std::size_t> work_for(const FaqModel* model, const Waiting& waiting) {
    work = {};
    const std::vector<ReviewGroup> cached = queue.next(model, waiting, 5);
    const std::vector<ReviewGroup> fresh = ReviewQueue(with_topics()).next(model, waiting, 5);
    CHECK(members(cached) == members(fresh));
    CHECK(cached.at(0).answer.has_value() == (model != nullptr));
    if (model != nullptr) CHECK(cached[0].answer.value().data == model->shared_data());
    return work;
  }

  ReviewQueue queue;
  std::pair<std::size_t, std::size_t> work;
};

TEST_CASE("embeddings last while a question waits and the encoder stays") {
  using Work = std::pair<std::size_t, std::size_t>;
  Waiting waiting;
  add_questions(waiting, "soil", 20);
  CountingQueue counting;
  CHECK(counting.work_for(nullptr, waiting) == Work{20, 0});
  add_questions(waiting, "teeth", 5);
  CHECK(counting.work_for(nullptr, waiting) == Work{5, 0});

  const FaqModel first = topic_faq();
  CHECK(counting.work_for(&first, waiting) == Work{0, 25});
  CHECK(counting.work_for(&first, waiting) == Work{0, 0});
  const FaqModel stricter = first.with_threshold(0.99F);
  CHECK(counting.work_for(&stricter, waiting) == Work{0, 25});
  const FaqModel updated = update_faq(first, card_entries(), with_topics());
  CHECK(counting.work_for(&updated, {waiting.begin(), waiting.begin() + 10}) == Work{0, 10});
  CHECK(counting.work_for(&updated, waiting) == Work{15, 15});

  const FaqModel other = topic_faq(
      {use_encoder(TinyModel({.hidden = 8, .heads = 1, .intermediate = 8, .layers = 1}).load())});
  CHECK(counting.work_for(&other, waiting) == Work{25, 25});
  const FaqModel lexical = lexical_faq();
  CHECK(counting.work_for(&lexical, waiting) == Work{0, 25});
  CHECK(counting.work_for(nullptr, waiting) == Work{25, 0});
}

TEST_CASE("an empty queue loads nothing, and bad questions and cancelling are errors") {
  CHECK(ReviewQueue(without_models()).next(nullptr, {}, 5).empty());
  const auto next = [](const FaqResources& resources, const std::string& second) {
    return ReviewQueue(resources).next(nullptr, Waiting{{"trains"}, {second}}, 5);
  };
  FaqResources resources = with_topics();
  resources.limits.max_question_bytes = 8;
  check_error(ErrorCode::invalid_argument, {"question 2", "empty"}, [&] { next(resources, " "); });
  check_error(ErrorCode::limit_exceeded, {"question 2", "max_question_bytes"},
              [&] { next(resources, "teeth and soil"); });
  Cancellation cancellation;
  cancellation.cancel();
  resources.cancellation = &cancellation;
  check_error(ErrorCode::cancelled, {"cancelled"}, [&] { next(resources, "teeth"); });
}

}  // namespace
}  // namespace askwell::test
