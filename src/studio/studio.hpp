#pragma once

#include <functional>
#include <memory>

#include "askwell/faq/options.hpp"
#include "askwell/formats/text_file.hpp"
#include "askwell/learn/learner.hpp"
#include "askwell/learn/model_pool.hpp"
#include "studio/options.hpp"

namespace askwell::studio {

struct StudioResources {
  LearningOptions learning{};
  PoolOptions pool{};
  FaqResources faq{};
  ReadOptions input{};
  std::optional<Index> index{};
  /// Takes a message for whoever runs the server, on any thread.
  std::function<void(std::string_view message)> notice = [](std::string_view) {};
};

/// The store, the models and the HTTP server of `askwell serve`.
class Studio {
 public:
  /// Imports, loads and starts to serve.
  Studio(const StudioOptions& options, const StudioResources& resources);
  /// Lets the requests in flight finish, and saves a checkpoint of any training.
  ~Studio();

  /// Ends in a slash.
  [[nodiscard]] std::string url() const;
  [[nodiscard]] const std::string& admin_key() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace askwell::studio
