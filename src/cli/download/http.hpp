#pragma once

#include <curl/curl.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace askwell::cli {

/// One libcurl handle, so that requests share a connection. Failures to connect throw.
class Http {
 public:
  using Receiver = std::function<void(std::string_view bytes)>;

  /// A bearer `token` is sent to the host of each URL, and not to one that it redirects to.
  explicit Http(const std::optional<std::string>& token);

  /// Both return the status after redirects.
  long head(const std::string& url);
  /// Asks for the bytes from `offset` on. A server that ignores the range is skipped ahead.
  long get(const std::string& url, std::size_t offset, const Receiver& receive);

  /// A header of the last request: of its first response that has it, or of its final one.
  [[nodiscard]] std::optional<std::string> first_header(const char* name) const;
  [[nodiscard]] std::optional<std::string> final_header(const char* name) const;

 private:
  [[nodiscard]] long status() const;
  [[nodiscard]] std::optional<std::string> header(const char* name, int response) const;

  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_;
};

}  // namespace askwell::cli
