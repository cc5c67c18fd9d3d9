#pragma once

#include <httplib.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace askwell::studio {

/// httplib gives a connection a thread for as long as it is open, and its own pool has 8. A few
/// idle browsers would fill that, so this one grows.
class ConnectionThreads : public httplib::TaskQueue {
 public:
  /// It was void before httplib 0.15.
  using Enqueued = decltype(std::declval<httplib::TaskQueue>().enqueue({}));

  Enqueued enqueue(std::function<void()> connection) override {
    const std::scoped_lock lock(mutex_);
    connections_.push_back(std::move(connection));
    try {
      if (connections_.size() > idle_ && threads_.size() < kMostThreads)
        threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      // The system allows no more, so the connection waits for one of those that there are.
    }
    wake_.notify_one();
    return static_cast<Enqueued>(true);
  }

  void shutdown() override {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

 private:
  static constexpr std::size_t kMostThreads = 1024;

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      ++idle_;
      wake_.wait(lock, [this] { return stopping_ || !connections_.empty(); });
      --idle_;
      if (connections_.empty()) return;
      const std::function<void()> connection = std::move(connections_.front());
      connections_.pop_front();
      lock.unlock();
      try {
        connection();
      } catch (const std::exception&) {
        // Memory ran out outside a handler. One client goes unanswered, and the rest go on.
      }
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> connections_;
  std::vector<std::thread> threads_;
  std::size_t idle_ = 0;
  bool stopping_ = false;
};

}  // namespace askwell::studio
