#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

/// The signs by which speech differs from a list of fields.
namespace askwell {

/// Whether `word` is in `list`, in which every word has a space on both sides.
inline bool is_listed(std::string_view list, std::string_view word) {
  return !word.empty() && list.contains(' ' + std::string(word) + ' ');
}

inline bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::any_of(endings.begin(), endings.end(),
                     [&](std::string_view ending) { return text.ends_with(ending); });
}

bool ends_sentence(std::string_view text);

/// Whether a word in lower case is one that forms, letters, logs and notes put before a colon.
bool is_field_name(std::string_view word);

/// From the least like speech to the most.
enum class Wording {
  number,    ///< "9-5"
  value,     ///< "closed"
  phrase,    ///< "behind the shop"
  sentence,  ///< "It is shut."
  personal,  ///< "Is it shut?", "we are shut"
};

/// Looks only at how `text` starts and ends.
Wording wording_of(std::string_view text);

}  // namespace askwell
