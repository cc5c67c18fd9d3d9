#pragma once

#include <httplib.h>

#include "studio/http/gate.hpp"

/// Between httplib's messages and the studio's.
namespace askwell::studio {

Caller read_caller(const httplib::Request& http);

[[nodiscard]] std::uint64_t declared_length(const httplib::Request& http);
[[nodiscard]] bool has_body(const httplib::Request& http);
/// If it throws, some of the body may be unread.
std::string read_body(const httplib::Request& http, const httplib::ContentReader& reader,
                      std::size_t limit);
Refusal body_too_large(std::size_t limit);

Request read_request(const httplib::Request& http, std::string_view body);

/// With `close` the connection ends, lest an unread body be taken for the next request.
void send_response(const httplib::Request& http, httplib::Response& out, Response response,
                   bool close = false);
void send_refusal(const httplib::Request& http, httplib::Response& out, const Refusal& refusal,
                  bool close);

}  // namespace askwell::studio
