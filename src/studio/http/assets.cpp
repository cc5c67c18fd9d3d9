#include "studio/http/assets.hpp"

#include "support/embed.hpp"

#define ASKWELL_ASSET(symbol, name) ASKWELL_EMBED(symbol, ASKWELL_WEB_DIRECTORY "/" name);
#include "web_assets.inc"
#undef ASKWELL_ASSET

namespace askwell::studio {
namespace {

std::string_view asset_type(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : Response::kJson;
}

}  // namespace

std::vector<Route> asset_routes() {
  std::vector<Route> routes;
  const auto add = [&](std::string_view name, std::string_view bytes) {
    routes.push_back(
        {Method::get, fmt::format("/{}", name == "index.html" ? "" : name), Key::none,
         [=](const Request&) { return Response(std::string(bytes), asset_type(name)); }});
  };
#define ASKWELL_ASSET(symbol, name) add(name, {symbol##_begin, symbol##_end});
#include "web_assets.inc"
#undef ASKWELL_ASSET
  return routes;
}

}  // namespace askwell::studio
