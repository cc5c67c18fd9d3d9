#include "studio/http/messages.hpp"

#include <charconv>

namespace askwell::studio {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

Json number_or_text(const std::string& text) {
  const std::optional<std::uint64_t> number = whole_number(text);
  return number ? Json(*number) : Json(text);
}

std::string short_header(const httplib::Request& http, const char* name) {
  constexpr std::size_t kLongest = 128;
  std::string value = http.get_header_value(name);
  if (value.size() > kLongest || valid_utf8_prefix(value) != value.size())
    refuse(Status::bad_request, "{} must be text of at most {} bytes", name, kLongest);
  return value;
}

}  // namespace

Caller read_caller(const httplib::Request& http) {
  return {http.remote_addr, http.get_header_value("Host"),
          http.has_header("Origin") ? std::optional(http.get_header_value("Origin")) : std::nullopt,
          http.get_header_value("Authorization")};
}

std::uint64_t declared_length(const httplib::Request& http) {
  if (!http.has_header("Content-Length")) return 0;
  return whole_number(http.get_header_value("Content-Length")).value_or(UINT64_MAX);
}

bool has_body(const httplib::Request& http) {
  return declared_length(http) != 0 || http.has_header("Transfer-Encoding");
}

Refusal body_too_large(std::size_t limit) {
  return {Status::too_large,
          fmt::format("the body is longer than the limit max_body_bytes ({} bytes)", limit)};
}

std::string read_body(const httplib::Request& http, const httplib::ContentReader& reader,
                      std::size_t limit) {
  if (!has_body(http)) return {};
  if (http.has_header("Content-Encoding") || http.is_multipart_form_data())
    refuse(Status::unsupported_media, "the body must be plain JSON");
  // Most clients send all of a body before they listen, so a modest excess is read and dropped.
  const std::size_t most_read = limit + (std::size_t{32} << 20);
  if (declared_length(http) > most_read) throw body_too_large(limit);
  std::string body;
  std::size_t length = 0;
  const bool whole = reader([&](const char* bytes, std::size_t count) {
    if ((length += count) <= limit) body.append(bytes, count);
    return length <= most_read;
  });
  if (std::max<std::uint64_t>(length, declared_length(http)) > limit) throw body_too_large(limit);
  if (!whole) refuse(Status::bad_request, "the body is cut short");
  return body;
}

Request read_request(const httplib::Request& http, std::string_view body) {
  Request request{.contributor = short_header(http, "X-Contributor"),
                  .idempotency_key = short_header(http, "Idempotency-Key")};
  if (http.method != "POST") {
    for (const auto& [name, value] : http.params) request.fields[name] = number_or_text(value);
  } else if (!trim(body).empty()) {
    request.fields = from_caller([&] { return parse_json(body); });
    if (!request.fields.is_object()) refuse(Status::bad_request, "the body must be a JSON object");
  }
  if (http.matches.size() > 1) request.fields["id"] = number_or_text(http.matches[1]);
  return request;
}

void send_response(const httplib::Request& http, httplib::Response& out, Response response,
                   bool close) {
  // httplib has no switch for these. Its compression takes longer than an answer does, and it can
  // throw on a list of ranges.
  auto& asked = const_cast<httplib::Request&>(http);
  asked.ranges.clear();
  asked.headers.erase("Accept-Encoding");

  out.status = static_cast<int>(response.status);
  const std::string type(response.type);
  if (!response.file_name.empty())
    out.set_header("Content-Disposition", "attachment; filename=" + response.file_name);
  if (!close) {
    out.set_header("Content-Type", type);
    out.body = std::move(response.body);
    return;
  }
  // Only a provider's failure makes httplib hang up, so this one fails after the last byte.
  asked.headers.erase("Connection");
  asked.set_header("Connection", "close");
  const std::size_t length = response.body.size();
  out.set_content_provider(
      length, type, [body = std::move(response.body)](size_t, size_t, httplib::DataSink& sink) {
        sink.write(body.data(), body.size());
        return false;
      });
}

void send_refusal(const httplib::Request& http, httplib::Response& out, const Refusal& refusal,
                  bool close) {
  if (refusal.status == Status::too_many_requests || refusal.status == Status::unavailable)
    out.set_header("Retry-After", std::to_string(refusal.retry_seconds));
  if (refusal.status == Status::unauthorized) out.set_header("WWW-Authenticate", "Bearer");
  send_response(http, out, {Record{{"error", refusal.what()}}, refusal.status}, close);
}

}  // namespace askwell::studio
