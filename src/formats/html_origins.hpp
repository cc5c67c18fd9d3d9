#pragma once

#include <gumbo.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "askwell/search/document.hpp"
#include "formats/plain_text.hpp"

namespace askwell {

/// The text that a character reference such as "&eacute;" stands for, or itself if it is none.
std::string decode_reference(std::string_view reference);

/// Traces a page's text back to its bytes. Gumbo only tells where each text node starts.
class HtmlOrigins {
 public:
  using Visit = std::function<void(std::string_view character, std::size_t start, std::size_t end)>;

  explicit HtmlOrigins(std::string_view html) : html_(html), lines_(html) {}

  /// Visits each character of the node, with the bytes of the page that it comes from.
  void for_each_character(const GumboText& node, const Visit& visit);

  /// Notes that `text` from `at` to its end, which was just appended, comes from [start, end).
  void note(std::vector<Origin>& origins, std::string_view text, std::size_t at, std::size_t start,
            std::size_t end);

  /// Shortens `text` to `size`, and its origins with it.
  static void truncate(std::vector<Origin>& origins, std::string& text, std::size_t size);

 private:
  struct Step {
    std::size_t raw;
    std::size_t text;
  };

  Step step(std::string_view raw, std::string_view text);

  std::string_view html_;
  LineCounter lines_;
  std::unordered_map<std::string_view, std::string> references_;
  bool copying_ = false;
};

}  // namespace askwell
