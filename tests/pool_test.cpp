#include <atomic>
#include <thread>

#include "askwell/faq/training.hpp"
#include "askwell/learn/model_pool.hpp"
#include "support/background_job.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::pool_suite {
namespace {

template <class Ready>
void wait_until(const Ready& ready) {
  while (!ready()) std::this_thread::sleep_for(std::chrono::microseconds(200));
}

PoolOptions pool_of(std::size_t threads, std::size_t workers, std::size_t queue) {
  return {{.reader = {.session = {threads}}}, workers, queue};
}

TEST_CASE("calls wait in order, and one past the queue is refused at once") {
  ModelPool pool({.reader = keyword_model().load()}, pool_of(1, 1, 3));
  std::optional<ModelPool::Lease> held(pool.acquire());
  std::vector<std::size_t> order;
  Cancellation leaves;
  std::vector<std::jthread> callers;
  for (std::size_t i = 0; i < 3; ++i) {
    callers.emplace_back([&, i] {
      if (i == 1)
        return check_error(ErrorCode::cancelled, {"cancelled"},
                           [&] { (void)pool.acquire(&leaves); });
      const ModelPool::Lease lease = pool.acquire();
      order.push_back(i);
    });
    wait_until([&] { return pool.load().waiting == i + 1; });
  }
  check_error(ErrorCode::busy, {"3 calls are waiting"}, [&] { (void)pool.acquire(); });
  leaves.cancel();
  wait_until([&] { return pool.load().waiting == 2; });
  held.reset();
  callers.clear();
  CHECK(order == std::vector<std::size_t>{0, 2});
  CHECK(pool.load().refused == 1);
  CHECK(pool.load().running == 0);
}

TEST_CASE("a lone call has all the threads, and the next ones share them") {
  ModelPool pool({.reader = keyword_model().load()}, pool_of(4, 0, 0));
  std::vector<ModelPool::Lease> leases;
  leases.reserve(4);
  for (const std::size_t threads : {4, 2, 1, 1})
    CHECK(leases.emplace_back(pool.acquire()).reader().options().session.threads == threads);
  const Reader* widest = &leases.front().reader();
  leases.clear();
  CHECK(&pool.acquire().reader() == widest);
}

TEST_CASE("a lease keeps the models that it started with, and a bad change is refused") {
  std::shared_ptr<const Model> first = keyword_model().load();
  const std::weak_ptr<const Model> watched = first;
  ModelPool pool({.reader = std::move(first)});
  {
    ModelPool::Lease early = pool.acquire();
    pool.update([](Knowledge& knowledge) { knowledge.reader = talking_model().load(); });
    CHECK(!early.reader().reads_history());
    CHECK(pool.acquire().reader().reads_history());
    check_error(ErrorCode::invalid_argument, {"no FAQ"}, [&] { (void)early.faq(); });
  }
  CHECK(watched.expired());

  TinyModel headless;
  headless.tensors.erase("qa_outputs.weight");
  check_error(ErrorCode::unsupported, {"span head"}, [&] {
    pool.update([&](Knowledge& knowledge) { knowledge.reader = headless.load(); });
  });
  CHECK(pool.acquire().reader().reads_history());
}

TEST_CASE("no call fails or mixes models while they are swapped") {
  const auto faq = [](const std::string& answer) {
    return train_faq(
        {{{"a", answer, {"lost card", "card is lost"}}, {"b", "other", {"new pin", "pin change"}}}},
        {.vectoriser = Vectoriser::tfidf, .classifier = Classifier::svm, .threshold = 0});
  };
  const std::array<Knowledge, 2> both{{{.faq = faq("plain"), .reader = keyword_model().load()},
                                       {.faq = faq("talking"), .reader = talking_model().load()}}};
  ModelPool pool(both[0], pool_of(2, 3, 8));
  std::atomic<int> calls = 0;
  std::vector<std::jthread> callers(6);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++calls) {
        ModelPool::Lease lease = pool.acquire();
        const Answer answer = lease.reader().ask("gate?", "soil B12 soil");
        CHECK(answer.best().text == "B12");
        CHECK(lease.assistant().ask("lost card").text ==
              (answer.affirmation ? "talking" : "plain"));
      }
    });
  }
  for (std::size_t swap = 1; swap <= 40; ++swap) {
    const int before = calls;
    pool.update([&](Knowledge& knowledge) { knowledge = both[swap % 2]; });
    wait_until([&] { return calls > before + 6; });
  }
}

TEST_CASE("a background job runs on request and on time, keeps its error, and is cancelled") {
  std::atomic<int> scheduled = 0;
  std::atomic<bool> cancelled = false;
  {
    BackgroundJob job(0,
                      [](bool, const Cancellation&) { fail(ErrorCode::io, "the disk is full"); });
    job.request();
    wait_until([&] { return !job.pending(); });
    CHECK(job.error() == "the disk is full");

    const BackgroundJob timed(0.001, [&](bool requested, const Cancellation& stop) {
      CHECK(!requested);
      if (++scheduled < 3) return;
      wait_until([&] { return stop.requested(); });
      cancelled = true;
    });
    wait_until([&] { return scheduled == 3; });
  }
  CHECK(cancelled);
}

}  // namespace
}  // namespace askwell::test::pool_suite
