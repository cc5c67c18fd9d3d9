#pragma once

#include <gumbo.h>

#include <cstddef>
#include <functional>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>

#include "askwell/support/limits.hpp"

namespace askwell {

/// The line of the user's file that an offset into the HTML comes from.
using LineFinder = std::function<std::size_t(std::size_t offset)>;

inline std::span<const GumboNode* const> children_of(const GumboElement& element) {
  return {reinterpret_cast<const GumboNode* const*>(element.children.data),
          element.children.length};
}

/// A parsed page, without its drawings.
class HtmlDocument {
 public:
  HtmlDocument(std::string_view html, const Limits& limits, const LineFinder& line_at);

  [[nodiscard]] const GumboNode& root() const { return *root_; }

 private:
  std::string html_;
  /// Frees the tree at once, where Gumbo would recurse to any depth.
  std::pmr::monotonic_buffer_resource memory_;
  const GumboNode* root_ = nullptr;
};

}  // namespace askwell
