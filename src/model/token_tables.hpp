#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/text/token.hpp"
#include "support/json.hpp"

namespace askwell {

/// A vocabulary and its merges. They are nearly all of a tokenizer's JSON, and making a tree of
/// them would take longer than the rest of loading a model, so they are read straight from the
/// text.
struct TokenTables {
  /// Reads tokenizer.json, and returns it with these two tables left empty.
  Json read_tokenizer(std::string_view text);
  /// Reads vocab.json.
  void read_vocabulary(std::string_view text);
  /// `id` is absent if the file has something other than a whole number.
  TokenId place(std::string_view token, std::optional<std::size_t> id);

  std::vector<std::string> vocabulary;  ///< Indexed by id.
  std::string merges;                   ///< One "left right" a line.
};

}  // namespace askwell
