#include "askwell/support/thread_pool.hpp"

#include <hwy/cache_control.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "askwell/support/error.hpp"
#include "support/system.hpp"

namespace askwell {

/// Waits by spinning, since the steps of a pass are microseconds apart, and then by sleeping.
class CrewSignal {
 public:
  template <class Ready>
  void wait(const Ready& ready) {
    constexpr auto kSpinTime = std::chrono::microseconds(500);
    constexpr int kSpinsPerYield = 128;
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    do {
      for (int spin = 0; spin < kSpinsPerYield; ++spin) {
        if (ready()) return;
        hwy::Pause();
      }
      std::this_thread::yield();
    } while (std::chrono::steady_clock::now() < deadline);

    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, ready);
    --sleepers_;
  }

  void notify() {
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

 private:
  std::atomic<int> sleepers_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
};

/// The caller waits for tasks, not for threads, so a thread that gets no core delays nobody.
class ThreadPool::Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() {
    stopping_ = true;
    work_posted_.notify();
    for (std::thread& thread : threads_) thread.join();
  }

  void start(std::size_t size) {
    threads_.reserve(size);  // A running thread that found no room would end the process.
    try {
      for (std::size_t worker = 1; worker < size; ++worker) {
        threads_.push_back(start_thread([this, worker] { serve(worker); }));
      }
    } catch (const std::system_error&) {
      return;  // The host allows no more threads: those that started do the work.
    }
  }

  [[nodiscard]] bool belongs_to_parent() const { return generation_ != process_generation(); }

  void run(std::size_t count, const void* task, Call call) {
    count_ = count;
    task_ = task;
    call_ = call;
    unfinished_.store(count, std::memory_order_relaxed);
    unclaimed_ = count;
    work_posted_.notify();
    work(0);
    work_done_.wait([this] { return unfinished_ == 0; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  void serve(std::size_t worker) {
    while (!stopping_) {
      work_posted_.wait([this] { return unclaimed_ != 0 || stopping_; });
      work(worker);
    }
  }

  void work(std::size_t worker) {
    for (std::size_t left = unclaimed_; left != 0; left = unclaimed_) {
      // A claimed task keeps its job alive, so the job is read only after the claim.
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      try {
        call_(task_, count_ - left, worker);
      } catch (...) {
        const std::scoped_lock lock(error_mutex_);
        if (!error_) error_ = std::current_exception();
      }
      if (--unfinished_ == 0) work_done_.notify();
    }
  }

  std::atomic<std::size_t> unclaimed_{0};
  std::atomic<std::size_t> unfinished_{0};
  std::size_t count_ = 0;
  const void* task_ = nullptr;
  Call call_ = nullptr;
  std::atomic<bool> stopping_{false};
  unsigned generation_ = process_generation();
  CrewSignal work_posted_;
  CrewSignal work_done_;
  std::mutex error_mutex_;
  std::exception_ptr error_;
  std::vector<std::thread> threads_;
};

void ThreadPool::Dismiss::operator()(Crew* crew) const {
  // A forked child has none of the threads and may hold their locks, so it leaves the crew alone.
  if (!crew->belongs_to_parent()) delete crew;
}

ThreadPool::ThreadPool(std::size_t threads)
    : size_(threads != 0 ? threads : std::min(available_cores(), kMaxDefaultThreads)) {
  if (size_ > kMaxThreads) {
    fail(ErrorCode::invalid_argument, "{} threads: the most is {}", size_, kMaxThreads);
  }
}

ThreadPool::ThreadPool(ThreadPool&& other) noexcept = default;
ThreadPool& ThreadPool::operator=(ThreadPool&& other) noexcept = default;
ThreadPool::~ThreadPool() = default;

void ThreadPool::dispatch(std::size_t count, const void* task, Call call) {
  if (!crew_ || crew_->belongs_to_parent()) {
    crew_.reset(new Crew);
    crew_->start(size_);
  }
  crew_->run(count, task, call);
}

}  // namespace askwell
