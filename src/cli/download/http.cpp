#include "cli/download/http.hpp"

#include <algorithm>
#include <exception>

#include "askwell/support/error.hpp"
#include "askwell/version.hpp"

namespace askwell::cli {
namespace {

constexpr long kMaxRedirects = 10;

void check(CURLcode code, const std::string& url) {
  if (code != CURLE_OK) fail(ErrorCode::io, "{}: {}", url, curl_easy_strerror(code));
}

struct Transfer {
  Http::Receiver receive;
  std::exception_ptr error;
};

std::size_t deliver(char* data, std::size_t /*unit*/, std::size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  try {
    transfer.receive({data, size});
    return size;
  } catch (...) {
    transfer.error = std::current_exception();
    return 0;
  }
}

}  // namespace

Http::Http(const std::optional<std::string>& token) : handle_(curl_easy_init(), curl_easy_cleanup) {
  CURL* curl = handle_.get();
  if (curl == nullptr) fail(ErrorCode::io, "libcurl could not start");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, fmt::format("askwell/{}", version()).c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, kMaxRedirects);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 20L);
  // A mirror may be silent for minutes while it fetches a large file itself.
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 300L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, deliver);
  if (token) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token->c_str());
  }
}

long Http::head(const std::string& url) {
  curl_easy_setopt(handle_.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle_.get(), CURLOPT_NOBODY, 1L);
  curl_easy_setopt(handle_.get(), CURLOPT_RANGE, nullptr);
  check(curl_easy_perform(handle_.get()), url);
  return status();
}

long Http::get(const std::string& url, std::size_t offset, const Receiver& receive) {
  std::size_t unwanted = offset;
  Transfer transfer;
  transfer.receive = [&](std::string_view bytes) {
    if (status() == 200) {
      const std::size_t skipped = std::min(unwanted, bytes.size());
      unwanted -= skipped;
      receive(bytes.substr(skipped));
    } else if (status() == 206) {
      receive(bytes);
    }
  };
  curl_easy_setopt(handle_.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle_.get(), CURLOPT_HTTPGET, 1L);
  curl_easy_setopt(handle_.get(), CURLOPT_RANGE,
                   offset == 0 ? nullptr : fmt::format("{}-", offset).c_str());
  curl_easy_setopt(handle_.get(), CURLOPT_WRITEDATA, &transfer);
  const CURLcode code = curl_easy_perform(handle_.get());
  if (transfer.error) std::rethrow_exception(transfer.error);
  check(code, url);
  return status();
}

std::optional<std::string> Http::first_header(const char* name) const {
  for (int response = 0; response <= kMaxRedirects; ++response) {
    if (std::optional<std::string> value = header(name, response)) return value;
  }
  return std::nullopt;
}

std::optional<std::string> Http::final_header(const char* name) const { return header(name, -1); }

std::optional<std::string> Http::header(const char* name, int response) const {
  curl_header* found = nullptr;
  if (curl_easy_header(handle_.get(), name, 0, CURLH_HEADER, response, &found) != CURLHE_OK)
    return std::nullopt;
  return found->value;
}

long Http::status() const {
  long code = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &code);
  return code;
}

}  // namespace askwell::cli
