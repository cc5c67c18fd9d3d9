#pragma once

#include <memory>
#include <vector>

#include "studio/http/metrics.hpp"
#include "studio/options.hpp"

namespace askwell::studio {

/// Serves routes over HTTP, on threads of its own.
class Server {
 public:
  /// Takes the port, so that a busy one is found before any long work.
  Server(const ServerOptions& options, Metrics& metrics,
         std::function<void(std::string_view)> notice);
  ~Server();

  void start(std::vector<Route> routes);
  /// Waits for the requests in flight.
  void stop();
  [[nodiscard]] std::string url() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace askwell::studio
