#include "cli/download/digest.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>
#include <memory>

#include "askwell/model/hub.hpp"
#include "askwell/support/error.hpp"
#include "askwell/support/files.hpp"

namespace askwell::cli {
namespace {

constexpr std::size_t kSha256Digits = 64;

}  // namespace

bool is_content_hash(std::string_view text) {
  return is_hex_hash(text, kSha256Digits) || is_hex_hash(text, kCommitDigits);
}

bool has_content_hash(const std::filesystem::path& file, std::string_view hash) {
  const SharedBytes bytes = map_file(file);
  const bool git = hash.size() != kSha256Digits;
  const std::string header = git ? fmt::format("blob {}{}", bytes.view.size(), '\0') : "";
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (!context || EVP_DigestInit(context.get(), git ? EVP_sha1() : EVP_sha256()) != 1 ||
      EVP_DigestUpdate(context.get(), header.data(), header.size()) != 1 ||
      EVP_DigestUpdate(context.get(), bytes.view.data(), bytes.view.size()) != 1 ||
      EVP_DigestFinal(context.get(), digest.data(), &size) != 1) {
    fail(ErrorCode::io, "{}: OpenSSL could not hash it", file.string());
  }
  return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + size, "")) == hash;
}

}  // namespace askwell::cli
