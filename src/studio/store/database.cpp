#include "studio/store/database.hpp"

#include <fcntl.h>

#include "askwell/support/error.hpp"
#include "studio/store/schema.hpp"
#include "support/descriptor.hpp"

namespace askwell::studio {
namespace {

/// It holds live users' questions. SQLite gives its journals the same permissions.
const std::filesystem::path& created_private(const std::filesystem::path& file) {
  const Descriptor made(file, O_RDWR | O_CREAT, 0600);
  return file;
}

std::filesystem::path copy_of(const std::filesystem::path& file) {
  return std::filesystem::absolute(file) += ".copy";
}

}  // namespace

Database::Database(std::filesystem::path file)
    : file_(std::move(file)), writer_(created_private(file_)) {
  check_schema(writer_, file_);
  writer_.run_script(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  write(upgrade_schema);
  std::error_code ignored;
  std::filesystem::remove(copy_of(file_), ignored);
}

Connection& Database::begin_writing(Survives survives) {
  if (survives != survives_) {
    writer_.run_script(survives == Survives::kill ? "PRAGMA synchronous = NORMAL"
                                                  : "PRAGMA synchronous = FULL");
    survives_ = survives;
  }
  writer_.run("BEGIN IMMEDIATE");
  return writer_;
}

std::shared_ptr<Connection> Database::begin_reading() {
  constexpr std::size_t kMostReaders = 16;
  std::unique_lock lock(lending_);
  if (idle_.empty() && readers_.size() < kMostReaders) {
    idle_.reserve(kMostReaders);
    idle_.push_back(readers_.emplace_back(std::make_unique<Connection>(file_)).get());
  }
  returned_.wait(lock, [&] { return !idle_.empty(); });
  Connection* taken = idle_.back();
  idle_.pop_back();
  lock.unlock();
  std::shared_ptr<Connection> reader(taken, [this](Connection* used) {
    const std::scoped_lock returning(lending_);
    idle_.push_back(used);
    returned_.notify_one();
  });
  reader->run("BEGIN");
  return reader;
}

SharedBytes Database::backup() {
  const std::scoped_lock lock(copying_);
  const std::filesystem::path copy = copy_of(file_);
  // The mapping keeps the bytes after the name is gone.
  const std::shared_ptr<void> removal(nullptr, [&](void*) {
    std::error_code ignored;
    std::filesystem::remove(copy, ignored);
  });
  Connection(file_).run("VACUUM INTO ?", {created_private(copy).string()});
  return map_file(copy);
}

}  // namespace askwell::studio
