#include "studio/http/metrics.hpp"

#include <fmt/format.h>

namespace askwell::studio {

void Metrics::count(const std::string& route, Status status, double seconds) {
  const auto bucket = std::ranges::lower_bound(kBounds, seconds) - kBounds.begin();
  const std::scoped_lock lock(mutex_);
  RouteTally& tally = routes_[route];
  ++tally.statuses[status];
  ++tally.buckets[static_cast<std::size_t>(bucket)];
  tally.seconds += seconds;
}

Response Metrics::report(std::initializer_list<Reading> readings) const {
  std::string text;
  const auto out = std::back_inserter(text);
  const auto declare = [&](std::string_view name, std::string_view type, std::string_view help) {
    fmt::format_to(out, "# HELP askwell_{0} {1}\n# TYPE askwell_{0} {2}\n", name, help, type);
  };
  for (const auto& [name, help, value] : readings) {
    declare(name, name.ends_with("_total") ? "counter" : "gauge", help);
    fmt::format_to(out, "askwell_{} {}\n", name, value);
  }
  const std::scoped_lock lock(mutex_);
  declare("requests_total", "counter", "Requests that were answered.");
  for (const auto& [route, tally] : routes_) {
    for (const auto& [status, count] : tally.statuses) {
      fmt::format_to(out, "askwell_requests_total{{route=\"{}\",status=\"{}\"}} {}\n", route,
                     static_cast<int>(status), count);
    }
  }
  declare("request_seconds", "histogram", "From a request's headers to its response.");
  for (const auto& [route, tally] : routes_) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < tally.buckets.size(); ++i) {
      fmt::format_to(out, "askwell_request_seconds_bucket{{route=\"{}\",le=\"{}\"}} {}\n", route,
                     i < kBounds.size() ? fmt::to_string(kBounds[i]) : "+Inf",
                     count += tally.buckets[i]);
    }
    fmt::format_to(out, "askwell_request_seconds_sum{{route=\"{}\"}} {}\n", route, tally.seconds);
    fmt::format_to(out, "askwell_request_seconds_count{{route=\"{}\"}} {}\n", route, count);
  }
  return {std::move(text), "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace askwell::studio
