#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/support/limits.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell {

/// A JSON or YAML value that knows its line and keeps its members' order and repeats.
struct Tree {
  enum class Kind { scalar, list, map };

  Kind kind = Kind::scalar;
  std::size_t line = 0;
  std::string text{};  ///< A scalar as it is written. Empty for null.
  std::string key{};   ///< Its name in the map that holds it.
  std::vector<Tree> children{};

  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }
  [[nodiscard]] bool has(std::string_view name) const { return (*this)[name].line != 0; }

  /// The member in any letter case, or an empty scalar on line 0.
  const Tree& operator[](std::string_view name) const {
    static const Tree kAbsent;
    for (const Tree& child : children) {
      if (child.key.size() == name.size() && ascii_lower(child.key) == ascii_lower(name))
        return child;
    }
    return kAbsent;
  }
};

[[noreturn]] inline void fail_on_nesting(std::size_t line, const Limits& limits) {
  fail(ErrorCode::limit_exceeded, "line {}: nested deeper than the limit max_nesting ({})", line,
       limits.max_nesting);
}

/// Visits the values in `text` one at a time, each with the offset of its end.
void for_each_json_value(std::string_view text, const Limits& limits,
                         const std::function<void(Tree&&, std::size_t end)>& visit);

/// A list of the values in `text`: one for JSON, many for JSON Lines.
Tree parse_json_values(std::string_view text, const Limits& limits);

/// A list of the documents in `text`, with aliases expanded.
Tree parse_yaml_documents(std::string_view text, const Limits& limits);

}  // namespace askwell
