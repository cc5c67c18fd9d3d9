#pragma once

#include <map>
#include <mutex>

#include "askwell/learn/model_pool.hpp"

namespace askwell::studio {

/// The pool, and the version of each reader that a lease may hold.
class Serving {
 public:
  Serving(const Knowledge& knowledge, std::size_t version, const PoolOptions& options)
      : pool(knowledge, options), versions_{{knowledge.reader.get(), version}} {}

  void use_reader(const std::shared_ptr<const Model>& reader, std::size_t version) {
    if (reader == pool.knowledge()->reader) return;
    {
      const std::scoped_lock lock(mutex_);
      versions_[reader.get()] = version;
    }
    pool.update([&](Knowledge& knowledge) { knowledge.reader = reader; });
  }

  [[nodiscard]] std::size_t version(const ModelPool::Lease& lease) const {
    const std::scoped_lock lock(mutex_);
    return versions_.at(lease.knowledge().reader.get());
  }

  ModelPool pool;

 private:
  mutable std::mutex mutex_;
  std::map<const Model*, std::size_t> versions_;
};

}  // namespace askwell::studio
