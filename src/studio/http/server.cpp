#include "studio/http/server.hpp"

#include <future>

#include "formats/plain_text.hpp"
#include "studio/http/connection_threads.hpp"
#include "studio/http/messages.hpp"
#include "support/signals_blocked.hpp"

namespace askwell::studio {
namespace {

Status status_of(ErrorCode code) {
  if (code == ErrorCode::not_found) return Status::not_found;
  if (code == ErrorCode::limit_exceeded) return Status::too_large;
  if (code == ErrorCode::busy || code == ErrorCode::cancelled) return Status::unavailable;
  const bool callers = code == ErrorCode::invalid_argument || code == ErrorCode::invalid_text;
  return callers ? Status::bad_request : Status::internal;
}

std::string route_pattern(std::string_view path) {
  return replace_all(replace_all(path, ".", "\\."), "{id}", "(\\d{1,18})");
}

/// httplib waits out the keep-alive of idle connections, and has no list of them.
void hang_up_on_port(int port) {
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry("/dev/fd", ignored), end; entry != end;
       entry.increment(ignored)) {
    const int descriptor = std::stoi(entry->path().filename());
    sockaddr_in6 own{};  // The port lies at the same place in an IPv4 address.
    socklen_t length = sizeof own;
    if (::getsockname(descriptor, reinterpret_cast<sockaddr*>(&own), &length) == 0 &&
        (own.sin6_family == AF_INET || own.sin6_family == AF_INET6) && ntohs(own.sin6_port) == port)
      ::shutdown(descriptor, SHUT_RD);
  }
}

}  // namespace

class Server::Listener : public httplib::Server {
 public:
  Listener(const ServerOptions& options, Metrics& metrics,
           std::function<void(std::string_view)> notice)
      : options_(options), gate_(options), metrics_(metrics), notice_(std::move(notice)) {
    new_task_queue = [] { return new ConnectionThreads; };
    set_tcp_nodelay(true);
    set_keep_alive_max_count(std::numeric_limits<int>::max());
    // The default, SO_REUSEPORT, would let a second server take half of the requests.
    set_socket_options([](socket_t socket) {
      const int yes = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    set_default_headers({{"Content-Security-Policy",
                          "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; "
                          "form-action 'none'"},
                         {"X-Content-Type-Options", "nosniff"},
                         {"Referrer-Policy", "same-origin"},
                         {"Cache-Control", "no-store"}});
    set_logger([this](const httplib::Request&, const httplib::Response&) {
      if (std::exchange(serving_, false)) --in_flight_;
    });
    refuse_early();
    bind();
  }

  ~Listener() override {
    finish();
    if (svr_sock_ != INVALID_SOCKET) ::close(svr_sock_);
  }

  void start(std::vector<Route> routes) {
    routes_ = std::move(routes);
    for (const Route& route : routes_) add(route.method, route_pattern(route.path), route);
    for (const Route& route : routes_) {
      add(route.method == Method::get ? Method::post : Method::get, route_pattern(route.path),
          wrong_method_);
    }
    for (const Method method : {Method::get, Method::post}) add(method, R"([\s\S]*)", unknown_);
    const SignalsBlocked blocked;
    listening_ = std::async(std::launch::async, [this] { listen_after_bind(); });
  }

  void finish() {
    if (!listening_.valid()) return;
    // `stop` does nothing until the thread has begun to listen.
    while (!is_running() &&
           listening_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
    }
    stop();
    while (listening_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
      if (in_flight_ == 0) hang_up_on_port(options_.port);
    }
    listening_ = {};
    svr_sock_ = INVALID_SOCKET;
  }

  [[nodiscard]] std::string url() const {
    const std::string& host = options_.host;
    return fmt::format("http://{}:{}/", host.contains(":") ? "[" + host + "]" : host,
                       options_.port);
  }

 private:
  void bind() {
    errno = 0;
    const int wanted = options_.port;
    if (wanted == 0) options_.port = bind_to_any_port(options_.host);
    if (wanted == 0 ? options_.port < 0 : !bind_to_port(options_.host, wanted)) {
      fail(ErrorCode::io, "cannot listen on {} port {}: {}", options_.host, wanted,
           errno != 0 ? std::generic_category().message(errno) : "no such host");
    }
    ::listen(svr_sock_, SOMAXCONN);  // httplib's backlog of 5 would drop a burst.
  }

  /// httplib would read these bodies with no limit, or leave them unread.
  void refuse_early() {
    set_pre_routing_handler([](const httplib::Request& http, httplib::Response& out) {
      const bool reads = http.method == "GET" || http.method == "HEAD";
      if (http.method == "POST" || (reads && !has_body(http))) return HandlerResponse::Unhandled;
      if (!reads) out.set_header("Allow", "GET, HEAD, POST");
      send_refusal(http, out,
                   reads ? Refusal(Status::bad_request, "only POST takes a body")
                         : Refusal(Status::method_not_allowed, "only GET and POST are served"),
                   true);
      return HandlerResponse::Handled;
    });
    set_expect_100_continue_handler([this](const httplib::Request& http, httplib::Response& out) {
      constexpr int kContinue = 100;
      if (declared_length(http) <= options_.max_body_bytes) return kContinue;
      send_refusal(http, out, body_too_large(options_.max_body_bytes), true);
      return out.status;
    });
    set_error_handler(HandlerWithResponse([](const httplib::Request& http, httplib::Response& out) {
      if (!out.has_header("Content-Type"))
        send_refusal(http, out, {static_cast<Status>(out.status), "the request is malformed"},
                     true);
      return HandlerResponse::Handled;
    }));
  }

  void add(Method method, const std::string& pattern, const Route& route) {
    if (method == Method::get) {
      Get(pattern, [this, &route](const httplib::Request& http, httplib::Response& out) {
        serve(route, http, out, nullptr);
      });
    } else {
      Post(pattern, [this, &route](const httplib::Request& http, httplib::Response& out,
                                   const httplib::ContentReader& reader) {
        serve(route, http, out, &reader);
      });
    }
  }

  void serve(const Route& route, const httplib::Request& http, httplib::Response& out,
             const httplib::ContentReader* reader) {
    const auto began = std::chrono::steady_clock::now();
    if (!std::exchange(serving_, true)) ++in_flight_;
    bool body_unread = true;
    bool admin = false;
    const auto send_failure = [&](Status status, const char* message) {
      if (status == Status::internal) notice_(fmt::format("{}: {}", route.path, message));
      // The cause may name files of the server.
      const bool hidden = status == Status::internal && !admin;
      send_refusal(http, out, {status, hidden ? "the server failed: its log says why" : message},
                   body_unread);
    };
    try {
      const std::string body =
          reader != nullptr ? read_body(http, *reader, options_.max_body_bytes) : "";
      body_unread = false;
      admin = gate_.admit(read_caller(http), route.key);
      Request request = read_request(http, body);
      request.admin = admin;
      send_response(http, out, route.handle(request));
    } catch (const Refusal& refusal) {
      send_refusal(http, out, refusal, body_unread);
    } catch (const Error& error) {
      send_failure(status_of(error.code()), error.what());
    } catch (const std::exception& error) {
      send_failure(Status::internal, error.what());
    }
    metrics_.count(route.path, static_cast<Status>(out.status),
                   std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  }

  ServerOptions options_;
  Gate gate_;
  Metrics& metrics_;
  std::function<void(std::string_view)> notice_;
  std::vector<Route> routes_;
  const Route unknown_{Method::get, "other", Key::none, [](const Request&) -> Response {
                         refuse(Status::not_found,
                                "there is no such path: /openapi.json lists them");
                       }};
  const Route wrong_method_{Method::get, "other", Key::none, [](const Request&) -> Response {
                              refuse(Status::method_not_allowed, "this path takes another method");
                            }};
  std::future<void> listening_;
  /// A request is in flight until its response has been written, which is when it is logged.
  std::atomic<int> in_flight_ = 0;
  static inline thread_local bool serving_ = false;
};

Server::Server(const ServerOptions& options, Metrics& metrics,
               std::function<void(std::string_view)> notice)
    : listener_(std::make_unique<Listener>(options, metrics, std::move(notice))) {}

Server::~Server() = default;

void Server::start(std::vector<Route> routes) { listener_->start(std::move(routes)); }

void Server::stop() { listener_->finish(); }

std::string Server::url() const { return listener_->url(); }

}  // namespace askwell::studio
