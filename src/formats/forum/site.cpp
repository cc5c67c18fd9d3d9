#include "formats/forum/site.hpp"

#include "formats/file_names.hpp"
#include "formats/plain_text.hpp"

namespace askwell::stack_exchange {
namespace {

bool is_host(std::string_view name) {
  return !name.empty() &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-:") == std::string::npos;
}

/// `name` if it is a host of the network, or the host that it is without its ending.
std::string network_host(const std::string& name) {
  if (!is_host(name)) return {};
  for (const std::string_view domain :
       {"stackexchange.com", "stackoverflow.com", "superuser.com", "serverfault.com",
        "askubuntu.com", "stackapps.com", "mathoverflow.net"}) {
    for (const std::string& host : {name, name + std::string(domain.substr(domain.find('.')))}) {
      if (host == domain || host.ends_with(fmt::format(".{}", domain))) return host;
    }
  }
  return {};
}

/// The archives unpack to "HOST/Posts.xml", and people rename that to "coffee-Posts.xml".
std::string host_of_path(const std::filesystem::path& dump) {
  const std::string stem = ascii_lower(unpacked_name(dump).stem().string());
  const bool prefixed = stem.ends_with("-posts") || stem.ends_with("_posts");
  const std::string prefix = prefixed ? stem.substr(0, stem.find_last_of("-_")) : "";
  std::error_code unknown;
  const auto folder = std::filesystem::absolute(dump, unknown).lexically_normal().parent_path();
  for (const std::string& name : {prefix, ascii_lower(folder.filename().string())}) {
    if (std::string host = network_host(name); !host.empty()) return host;
  }
  return is_host(prefix) ? prefix + ".stackexchange.com" : "";
}

}  // namespace

std::string site_address(std::string_view given, const std::filesystem::path& dump) {
  std::string host = given.empty() ? host_of_path(dump) : ascii_lower(trim(given));
  for (const std::string_view scheme : {"https://", "http://"}) {
    if (host.starts_with(scheme)) host.erase(0, scheme.size());
  }
  if (host.ends_with('/')) host.pop_back();
  if (!given.empty() && !is_host(host)) {
    fail(ErrorCode::invalid_argument,
         "the site must be a host such as coffee.stackexchange.com, not '{}'", excerpt(given));
  }
  return host.empty() ? "" : "https://" + host;
}

std::string_view licence_on(std::string_view date) {
  // The dates are those of Stack Exchange's licensing terms, in UTC as a dump's are.
  if (date.empty()) return "CC BY-SA";
  if (date < "2011-04-08") return "CC BY-SA 2.5";
  return date < "2018-05-02" ? "CC BY-SA 3.0" : "CC BY-SA 4.0";
}

}  // namespace askwell::stack_exchange
