#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace askwell::studio {

/// A statement's text. Only a literal makes one, so users' text cannot get into it.
struct Sql {
  consteval Sql(const char* literal) : text(literal) {}
  const char* text;
};

/// The value of a parameter. It borrows text.
struct Parameter {
  Parameter(std::nullopt_t /*null*/) {}
  Parameter(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Parameter(double number) : value(number) {}
  Parameter(std::string_view text) : value(text) {}
  Parameter(const std::string& text) : value(std::string_view(text)) {}
  template <class T>
  Parameter(const std::optional<T>& maybe) {
    if (maybe) value = Parameter(*maybe).value;
  }

  std::variant<std::monostate, std::int64_t, double, std::string_view> value;
};
using Parameters = std::initializer_list<Parameter>;

/// The rows of a statement that is running.
class Rows {
 public:
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  bool next();
  /// Takes the next column of the row. Null gives 0 or "", except to an optional.
  template <class T>
  T take() {
    if constexpr (std::is_same_v<T, std::string>) {
      return std::string(text(column_++));
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real(column_++));
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(integer(column_++));
    } else {
      if (!is_null(column_)) return take<typename T::value_type>();
      ++column_;
      return std::nullopt;
    }
  }

 private:
  friend class Connection;
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}
  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string_view text(int column) const;

  sqlite3_stmt* statement_;
  int column_ = 0;
};

/// One thread uses it at a time. Every failure is ErrorCode::io, and names the file.
class Connection {
 public:
  explicit Connection(const std::filesystem::path& file);

  /// Several statements, with no parameters.
  void run_script(const char* script);
  /// Returns how many rows it changed.
  std::size_t run(Sql sql, Parameters parameters = {});
  Rows rows(Sql sql, Parameters parameters = {});

  template <class... Columns>
  std::optional<std::tuple<Columns...>> first(Sql sql, Parameters parameters = {}) {
    Rows found = rows(sql, parameters);
    if (!found.next()) return std::nullopt;
    return std::tuple<Columns...>{found.take<Columns>()...};
  }

  /// The first column of the first row, or `T()` if there is none.
  template <class T>
  T value(Sql sql, Parameters parameters = {}) {
    Rows found = rows(sql, parameters);
    return found.next() ? found.take<T>() : T();
  }

  [[nodiscard]] std::size_t last_id() const;
  /// Ends a transaction that was not committed.
  void roll_back() noexcept;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> prepared_;
};

}  // namespace askwell::studio
