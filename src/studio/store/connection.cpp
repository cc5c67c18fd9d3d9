#include "studio/store/connection.hpp"

#include <sqlite3.h>

#include "askwell/support/error.hpp"

namespace askwell::studio {
namespace {

void check_sqlite(sqlite3* handle, int status) {
  if (status == SQLITE_OK) return;
  fail(ErrorCode::io, "{}: {}", sqlite3_db_filename(handle, "main"), sqlite3_errmsg(handle));
}

int bind_parameter(sqlite3_stmt* statement, int index, const Parameter& parameter) {
  if (const auto* number = std::get_if<std::int64_t>(&parameter.value))
    return sqlite3_bind_int64(statement, index, *number);
  if (const auto* number = std::get_if<double>(&parameter.value))
    return sqlite3_bind_double(statement, index, *number);
  const auto* text = std::get_if<std::string_view>(&parameter.value);
  if (text == nullptr) return sqlite3_bind_null(statement, index);
  // It is copied, since rows may be read after the parameters are gone.
  return sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(),
                             SQLITE_TRANSIENT,  // NOLINT(performance-no-int-to-ptr)
                             SQLITE_UTF8);
}

}  // namespace

Rows::~Rows() {
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

bool Rows::next() {
  column_ = 0;
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE)
    check_sqlite(sqlite3_db_handle(statement_), status);
  return status == SQLITE_ROW;
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

double Rows::real(int column) const { return sqlite3_column_double(statement_, column); }

std::string_view Rows::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Connection::Connection(const std::filesystem::path& file) : handle_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // An absolute path cannot be taken for a "file:" address.
  const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) fail(ErrorCode::io, "{}: {}", file.string(), sqlite3_errstr(status));
  constexpr int kPatienceMs = 10'000;  // For another program that has the file open.
  sqlite3_busy_timeout(opened, kPatienceMs);
}

void Connection::run_script(const char* script) {
  check_sqlite(handle_.get(), sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr));
}

std::size_t Connection::run(Sql sql, Parameters parameters) {
  rows(sql, parameters).next();
  return static_cast<std::size_t>(sqlite3_changes(handle_.get()));
}

Rows Connection::rows(Sql sql, Parameters parameters) {
  auto& statement = prepared_.try_emplace(sql.text, nullptr, sqlite3_finalize).first->second;
  if (!statement) {
    sqlite3_stmt* made = nullptr;
    check_sqlite(handle_.get(), sqlite3_prepare_v3(handle_.get(), sql.text, -1,
                                                   SQLITE_PREPARE_PERSISTENT, &made, nullptr));
    statement.reset(made);
  }
  int index = 0;
  for (const Parameter& parameter : parameters)
    check_sqlite(handle_.get(), bind_parameter(statement.get(), ++index, parameter));
  return Rows(statement.get());
}

std::size_t Connection::last_id() const {
  return static_cast<std::size_t>(sqlite3_last_insert_rowid(handle_.get()));
}

void Connection::roll_back() noexcept {
  if (sqlite3_get_autocommit(handle_.get()) == 0)
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace askwell::studio
