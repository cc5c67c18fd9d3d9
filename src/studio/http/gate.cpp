#include "studio/http/gate.hpp"

#include "studio/http/keys.hpp"

namespace askwell::studio {
namespace {

std::string_view without_port(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos &&
      host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos)
    host = host.substr(0, colon);
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

std::string_view bearer_key(std::string_view authorization) {
  constexpr std::string_view kScheme = "bearer ";
  if (ascii_lower(authorization.substr(0, kScheme.size())) != kScheme) return {};
  return trim(authorization.substr(kScheme.size()));
}

}  // namespace

void Gate::check_site(const Caller& caller) const {
  // A web page can point its own name at 127.0.0.1. With a key, that gains it nothing.
  if (options_.access_key.empty() && !is_loopback(without_port(caller.host)))
    refuse(Status::forbidden, "the Host is not this machine: another name needs an access key");
  if (!caller.origin) return;
  const std::string origin = ascii_lower(*caller.origin);
  const std::string host = ascii_lower(caller.host);
  if (origin != "http://" + host && origin != "https://" + host)
    refuse(Status::forbidden, "the Origin is another site");
}

bool Gate::admit(const Caller& caller, Key needed) {
  check_site(caller);
  if (needed == Key::none) return false;
  const std::string_view key = bearer_key(caller.authorization);
  if (matches_key(key, options_.admin_key)) return true;
  if (const auto wait = rate_.take(caller.address); wait.count() != 0) {
    throw Refusal(Status::too_many_requests,
                  fmt::format("past the rate limit of {} requests a minute", options_.rate_limit),
                  std::chrono::ceil<std::chrono::seconds>(wait).count());
  }
  if (!options_.access_key.empty() && !matches_key(key, options_.access_key))
    refuse(Status::unauthorized, "this server needs a key, as \"Authorization: Bearer KEY\"");
  if (needed == Key::admin) refuse(Status::forbidden, "this needs the admin key");
  return false;
}

}  // namespace askwell::studio
