#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "askwell/assistant/assistant.hpp"

namespace askwell {

struct PoolOptions {
  /// Its threads are for the whole pool, and `reader.top` is also the FAQ's, if above 3.
  AssistantOptions assistant{};
  std::size_t workers = 0;  ///< The calls that run at once. Default: the threads, and at least 2.
  std::size_t queue = 256;  ///< The calls that may wait.
};

struct PoolLoad {
  std::size_t running = 0;
  std::size_t waiting = 0;
  std::size_t refused = 0;  ///< Since the pool was made.
};

/// Lets any number of threads answer from one set of models, which can be replaced meanwhile. A
/// lone call gets all the threads, and many calls get one each. A copy is the same pool.
class ModelPool {
  struct Shared;
  struct Sessions;

 public:
  /// A turn to work, on the models that the pool had when the turn came. It is for one thread, and
  /// may outlive the pool.
  class Lease {
   public:
    Lease(Lease&&) noexcept;
    Lease& operator=(Lease&&) = delete;
    ~Lease();

    /// Each is an error if the pool lacks what it needs.
    [[nodiscard]] Reader& reader();
    [[nodiscard]] Faq& faq();
    [[nodiscard]] Searcher& searcher();
    [[nodiscard]] Assistant& assistant();
    [[nodiscard]] const Knowledge& knowledge() const;

   private:
    friend class ModelPool;
    Lease(std::shared_ptr<Shared> pool, std::unique_ptr<Sessions> sessions);

    std::shared_ptr<Shared> pool_;
    std::unique_ptr<Sessions> sessions_;
  };

  /// `knowledge` may hold a reader alone. With an index or a passage, the reader has its default.
  explicit ModelPool(const Knowledge& knowledge, const PoolOptions& options = {});

  /// Waits in line for a turn. If the queue is full, it fails at once with ErrorCode::busy.
  [[nodiscard]] Lease acquire(const Cancellation* cancellation = nullptr);

  /// Later leases get what `change` makes of a copy of the pool's knowledge. If that cannot work,
  /// it is refused and nothing changes.
  void update(const std::function<void(Knowledge&)>& change);

  [[nodiscard]] std::shared_ptr<const Knowledge> knowledge() const;
  [[nodiscard]] PoolLoad load() const;

 private:
  std::shared_ptr<Shared> shared_;
};

}  // namespace askwell
