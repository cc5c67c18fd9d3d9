#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "askwell/support/cancellation.hpp"

namespace askwell {

/// Runs a job on a thread of its own, now and then and on request. That thread and those that it
/// starts have a low priority, so they take the cores only when answering leaves them free.
class BackgroundJob {
 public:
  using Job = std::function<void(bool requested, const Cancellation&)>;

  /// With 0 `seconds` between runs, it runs only on request.
  BackgroundJob(double seconds, Job job);
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  /// Cancels a run, and waits for it.
  ~BackgroundJob();

  /// Requests that come before the run starts share it.
  void request();
  /// Whether a requested run has yet to end.
  [[nodiscard]] bool pending() const;
  /// What the last run threw, if it did.
  [[nodiscard]] std::string error() const;

 private:
  void serve(double seconds);

  Job job_;
  Cancellation stop_;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  bool requested_ = false;
  bool serving_request_ = false;
  std::string error_;
  std::thread thread_;
};

}  // namespace askwell
