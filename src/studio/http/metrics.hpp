#pragma once

#include <array>
#include <map>
#include <mutex>

#include "studio/request.hpp"

namespace askwell::studio {

/// Counts and times requests, for Prometheus. Any thread may call it.
class Metrics {
 public:
  /// A name that ends in "_total" is a counter's, and any other a gauge's.
  struct Reading {
    std::string_view name;
    std::string_view help;
    std::size_t value;
  };

  /// `route` is never a caller's own text.
  void count(const std::string& route, Status status, double seconds);
  [[nodiscard]] Response report(std::initializer_list<Reading> readings) const;

 private:
  static constexpr std::array kBounds = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                         0.1,   0.25,   0.5,   1.0,  2.5,   10.0};
  struct RouteTally {
    std::map<Status, std::size_t> statuses;
    std::array<std::size_t, kBounds.size() + 1> buckets{};
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, RouteTally> routes_;
};

}  // namespace askwell::studio
