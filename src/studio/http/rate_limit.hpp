#pragma once

#include <algorithm>
#include <chrono>
#include <mutex>
#include <string>
#include <unordered_map>

namespace askwell::studio {

/// Gives each address a minute's requests at once, and then one as each is earned back.
class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  /// With 0, everything is allowed.
  explicit RateLimit(std::size_t per_minute) : per_minute_(per_minute) {}

  /// Zero if the request may go ahead, else how long until one may.
  Clock::duration take(const std::string& address, Clock::time_point now = Clock::now()) {
    if (per_minute_ == 0) return {};
    const std::scoped_lock lock(mutex_);
    if (now >= next_sweep_) {
      std::erase_if(repaid_at_, [&](const auto& entry) { return entry.second <= now; });
      next_sweep_ = now + kMinute;
    }
    Clock::time_point& repaid = repaid_at_.try_emplace(address, now).first->second;
    const Clock::time_point after =
        std::max(repaid, now) + kMinute / static_cast<Clock::rep>(per_minute_);
    if (after > now + kMinute) return after - (now + kMinute);
    repaid = after;
    return {};
  }

 private:
  static constexpr Clock::duration kMinute = std::chrono::minutes(1);

  std::size_t per_minute_;
  std::mutex mutex_;
  std::unordered_map<std::string, Clock::time_point> repaid_at_;
  Clock::time_point next_sweep_;
};

}  // namespace askwell::studio
