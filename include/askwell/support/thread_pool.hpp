#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>

namespace askwell {

/// The cores this process may use: its affinity mask, cut to its cgroup's CPU quota.
/// `root` is where /proc and /sys are found.
std::size_t available_cores(const std::string& root = "");

/// Runs tasks on the calling thread and `size() - 1` others. Those start on first use, start again
/// in a forked child, are never pinned and sleep when idle. One thread uses a pool at a time.
class ThreadPool {
 public:
  static constexpr std::size_t kMaxThreads = 1024;
  static constexpr std::size_t kMaxDefaultThreads = 16;

  /// With 0, takes the available cores, up to kMaxDefaultThreads.
  explicit ThreadPool(std::size_t threads = 0);
  ThreadPool(ThreadPool&& other) noexcept;
  ThreadPool& operator=(ThreadPool&& other) noexcept;
  ~ThreadPool();

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Calls `task(index, worker)` for each index below `count`, with `worker < size()`.
  /// Rethrows the first exception, once every task has ended.
  template <class Task>
  void run(std::size_t count, const Task& task) {
    if (size_ == 1 || count <= 1) {
      for (std::size_t index = 0; index < count; ++index) task(index, std::size_t{0});
      return;
    }
    dispatch(count, &task, [](const void* erased, std::size_t index, std::size_t worker) {
      (*static_cast<const Task*>(erased))(index, worker);
    });
  }

  /// Splits [0, count) into at most `parts` even ranges and calls `task(begin, end, worker)`.
  template <class Task>
  void run_ranges(std::size_t count, std::size_t parts, const Task& task) {
    parts = std::min(parts, count);
    run(parts, [&](std::size_t part, std::size_t worker) {
      task(part * count / parts, (part + 1) * count / parts, worker);
    });
  }

 private:
  using Call = void (*)(const void*, std::size_t, std::size_t);
  class Crew;
  struct Dismiss {
    void operator()(Crew* crew) const;
  };

  void dispatch(std::size_t count, const void* task, Call call);

  std::size_t size_;
  std::unique_ptr<Crew, Dismiss> crew_;
};

}  // namespace askwell
