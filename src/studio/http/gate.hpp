#pragma once

#include "studio/http/rate_limit.hpp"
#include "studio/options.hpp"
#include "studio/request.hpp"

namespace askwell::studio {

/// A request's address and headers.
struct Caller {
  std::string address;
  std::string host;
  std::optional<std::string> origin;
  std::string authorization;
};

/// Decides who may use a route. Any thread may call it.
class Gate {
 public:
  explicit Gate(const ServerOptions& options) : options_(options), rate_(options.rate_limit) {}

  /// Returns whether the caller is the admin, or throws a Refusal.
  bool admit(const Caller& caller, Key needed);

 private:
  void check_site(const Caller& caller) const;

  ServerOptions options_;
  RateLimit rate_;
};

}  // namespace askwell::studio
