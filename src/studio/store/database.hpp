#pragma once

#include <condition_variable>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "askwell/support/files.hpp"
#include "studio/store/connection.hpp"

namespace askwell::studio {

/// What a write survives once it has returned. Waiting for the disk is for people's own work.
enum class Survives { kill, power_loss };

/// The studio's SQLite file. Any thread may use it: writers take turns, and readers do not wait
/// for them. Each action is one transaction, which an exception undoes.
class Database {
 public:
  /// Makes the file, or brings its schema up to date.
  explicit Database(std::filesystem::path file);

  template <class Action>
  auto write(const Action& action, Survives survives = Survives::power_loss) {
    const std::scoped_lock lock(writing_);
    const Transaction transaction{begin_writing(survives)};
    return transaction.commit_after(action);
  }

  template <class Action>
  auto read(const Action& action) {
    const std::shared_ptr<Connection> reader = begin_reading();
    const Transaction transaction{*reader};
    return transaction.commit_after(action);
  }

  /// A whole database file, as of one moment.
  SharedBytes backup();

 private:
  struct Transaction {
    ~Transaction() { connection.roll_back(); }

    template <class Action>
    auto commit_after(const Action& action) const {
      if constexpr (std::is_void_v<decltype(action(connection))>) {
        action(connection);
        connection.run("COMMIT");
      } else {
        auto result = action(connection);
        connection.run("COMMIT");
        return result;
      }
    }

    Connection& connection;
  };

  Connection& begin_writing(Survives survives);
  std::shared_ptr<Connection> begin_reading();

  std::filesystem::path file_;
  std::mutex writing_;
  Connection writer_;
  Survives survives_ = Survives::power_loss;
  std::mutex copying_;
  std::mutex lending_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> readers_;
  std::vector<Connection*> idle_;
};

}  // namespace askwell::studio
