#include "studio/http/keys.hpp"

#include <arpa/inet.h>
#include <fcntl.h>

#include "askwell/formats/text_file.hpp"
#include "studio/request.hpp"
#include "support/descriptor.hpp"

namespace askwell::studio {
namespace {

/// It must go into a header and a link as it is.
void check_key(std::string_view name, std::string_view key) {
  constexpr std::size_t kShortest = 16;
  const auto visible = [](char byte) { return byte > ' ' && byte <= '~'; };
  if (key.size() < kShortest || !std::ranges::all_of(key, visible)) {
    fail(ErrorCode::invalid_argument, "{} must have at least {} ASCII characters, and no spaces",
         name, kShortest);
  }
}

std::string stored_admin_key(const std::filesystem::path& file) {
  std::string key(std::filesystem::exists(file) ? trim(read_text(file)) : "");
  if (key.empty())
    Descriptor(file, O_WRONLY | O_CREAT | O_TRUNC, 0600).write((key = new_secret()) + "\n");
  check_key(file.string(), key);
  return key;
}

}  // namespace

bool is_loopback(std::string_view host) {
  const std::string name = ascii_lower(host);
  constexpr in_addr_t kLoopbackNet = 127;
  if (in_addr v4{}; ::inet_pton(AF_INET, name.c_str(), &v4) == 1)
    return ntohl(v4.s_addr) >> 24 == kLoopbackNet;
  return name == "localhost" || name == "::1";
}

ServerOptions with_checked_keys(ServerOptions options, const std::filesystem::path& file) {
  if (!options.access_key.empty()) {
    check_key("the access key", options.access_key);
  } else if (!is_loopback(options.host)) {
    fail(ErrorCode::invalid_argument,
         "other machines can reach {}, so it needs --access-key or $ASKWELL_ACCESS_KEY",
         options.host);
  }
  if (options.admin_key.empty()) options.admin_key = stored_admin_key(file);
  check_key("the admin key", options.admin_key);
  if (options.admin_key == options.access_key)
    fail(ErrorCode::invalid_argument, "the admin key and the access key must differ");
  return options;
}

bool matches_key(std::string_view given, std::string_view key) {
  if (key.empty() || given.size() != key.size()) return false;
  unsigned differences = 0;
  for (std::size_t i = 0; i < key.size(); ++i)
    differences |= static_cast<unsigned char>(given[i] ^ key[i]);
  return differences == 0;
}

}  // namespace askwell::studio
