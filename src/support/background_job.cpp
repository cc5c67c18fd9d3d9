#include "support/background_job.hpp"

#include <chrono>
#include <utility>

#include "askwell/support/limits.hpp"
#include "support/system.hpp"

namespace askwell {

BackgroundJob::BackgroundJob(double seconds, Job job) : job_(std::move(job)) {
  check_range("the seconds between runs", seconds, 0, 1e8);
  thread_ = start_thread([this, seconds] { serve(seconds); });
}

BackgroundJob::~BackgroundJob() {
  {
    const std::scoped_lock lock(mutex_);
    stop_.cancel();
  }
  wake_.notify_one();
  thread_.join();
}

void BackgroundJob::request() {
  const std::scoped_lock lock(mutex_);
  requested_ = true;
  wake_.notify_one();
}

bool BackgroundJob::pending() const {
  const std::scoped_lock lock(mutex_);
  return requested_ || serving_request_;
}

std::string BackgroundJob::error() const {
  const std::scoped_lock lock(mutex_);
  return error_;
}

void BackgroundJob::serve(double seconds) {
  lower_thread_priority();
  const auto woken = [this] { return requested_ || stop_.requested(); };
  std::unique_lock lock(mutex_);
  while (true) {
    if (seconds == 0) {
      wake_.wait(lock, woken);
    } else {
      wake_.wait_for(lock, std::chrono::duration<double>(seconds), woken);
    }
    if (stop_.requested()) return;
    const bool requested = serving_request_ = std::exchange(requested_, false);
    lock.unlock();
    std::string error;
    try {
      try {
        job_(requested, stop_);
      } catch (const std::exception& failure) {
        error = failure.what();
      }
    } catch (...) {
      error = "out of memory";  // Short enough to need none.
    }
    lock.lock();
    error_ = std::move(error);
    serving_request_ = false;
  }
}

}  // namespace askwell
