#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace askwell::studio {

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 8080;  ///< 0: any free one.
  std::string access_key{};
  std::string admin_key{};        ///< Default: the one in the data folder.
  std::size_t rate_limit = 1200;  ///< Requests a minute from one address. 0: any number.
  std::size_t max_body_bytes = std::size_t{1} << 20;
};

struct StudioOptions {
  std::string folder;
  std::vector<std::string> imports{};
  std::vector<std::string> dev{};
  std::vector<std::string> test{};
  std::string faq{};
  double train_seconds = 60;       ///< Between looks for a whole batch. 0: only on request.
  double snapshot_seconds = 3600;  ///< 0: only at the start, and after a run or rollback.
  double dialogue_seconds = 600;
  std::size_t review_limit = 10'000;
  ServerOptions server{};
};

}  // namespace askwell::studio
