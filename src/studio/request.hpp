#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "formats/reply_records.hpp"
#include "support/json.hpp"

/// What the studio's parts see of HTTP.
namespace askwell::studio {

enum class Status {
  ok = 200,
  accepted = 202,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  conflict = 409,
  too_large = 413,
  unsupported_media = 415,
  unprocessable = 422,
  too_many_requests = 429,
  internal = 500,
  unavailable = 503,
};

/// For what no ErrorCode stands for.
struct Refusal : std::runtime_error {
  Refusal(Status code, const std::string& message, std::int64_t retry_after = 1)
      : std::runtime_error(message), status(code), retry_seconds(retry_after) {}
  Status status;
  std::int64_t retry_seconds;  ///< For 429 and 503.
};

template <class... Args>
[[noreturn]] void refuse(Status status, fmt::format_string<Args...> format, Args&&... args) {
  throw Refusal(status, fmt::format(format, std::forward<Args>(args)...));
}

/// The readers of JSON blame a file, which for a request is the caller's fault and not the
/// server's.
template <class Read>
decltype(auto) from_caller(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::bad_file && error.code() != ErrorCode::unsupported) throw;
    throw Refusal(Status::bad_request, error.what());
  }
}

struct Request {
  /// The JSON object of a POST, or the query of a GET, with the path's "id".
  Json fields = Json::object();
  std::string contributor{};  ///< Empty if the caller gave none.
  std::string idempotency_key{};
  bool admin = false;

  /// Neither takes a NUL, and the first takes no blank text.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> optional_text(std::string_view name) const;
  [[nodiscard]] std::size_t number(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> optional_number(std::string_view name) const;
  /// From 1 to `most`.
  [[nodiscard]] std::size_t count(std::string_view name, std::size_t fallback,
                                  std::size_t most) const;
  template <class T>
  [[nodiscard]] std::optional<T> field(std::string_view name) const {
    return from_caller([&] { return optional_member<T>(fields, name); });
  }
  [[nodiscard]] bool flag(std::string_view name) const;

  template <class Enum, std::size_t Count>
  [[nodiscard]] std::optional<Enum> choice(std::string_view name,
                                           const Names<Enum, Count>& names) const {
    const std::optional<std::string> given = optional_text(name);
    return given ? std::optional(names.parse(*given)) : std::nullopt;
  }

  /// The contributor, who is required.
  [[nodiscard]] const std::string& person() const;
};

struct Response {
  Response(const Record& record, Status code = Status::ok) : status(code), body(dump(record)) {}
  Response(std::string bytes, std::string_view content_type, std::string download = {})
      : body(std::move(bytes)), type(content_type), file_name(std::move(download)) {}

  static constexpr std::string_view kJson = "application/json";

  Status status = Status::ok;
  std::string body;
  std::string_view type = kJson;
  std::string file_name;
};

/// The key that a route needs. `access` is needed only if the server has one.
enum class Key { none, access, admin };
enum class Method { get, post };

struct Route {
  Method method;
  std::string path;  ///< "{id}" stands for a number.
  Key key;
  std::function<Response(const Request&)> handle;
};

template <class T>
Record or_null(const std::optional<T>& value) {
  return value ? Record(*value) : Record();
}

/// 128 bits from the system's generator, as hexadecimal text.
std::string new_secret();

}  // namespace askwell::studio
