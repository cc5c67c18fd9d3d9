#pragma once

#include "askwell/learn/guidance.hpp"
#include "askwell/learn/model_pool.hpp"
#include "studio/lobby.hpp"
#include "studio/request.hpp"
#include "studio/store/database.hpp"

namespace askwell::studio {

/// Pairs an asker with an expert, and carries their dialogue. Each reply is the caller's view of
/// it.
class Collection {
 public:
  Collection(Database& database, const ModelPool& pool, const Guidance& guidance,
             const Limits& limits, double seconds)
      : database_(database), pool_(pool), guidance_(guidance), limits_(limits), seconds_(seconds) {}

  Record join(const Request& request);
  Record current(const Request& request);
  Record leave(const Request& request);
  Record ask(const Request& request);
  Record answer(const Request& request);
  Record rate(const Request& request);

 private:
  /// Runs `move` in one transaction, and then gives the person's view.
  template <class Move>
  Record play(const Request& request, const Move& move);
  [[nodiscard]] std::size_t choose_thread(Connection& sql, std::string_view asker) const;

  Database& database_;
  const ModelPool& pool_;
  const Guidance& guidance_;
  Limits limits_;
  double seconds_;
  Lobby lobby_;  ///< Used only inside a write, which is its lock.
};

}  // namespace askwell::studio
