#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "askwell/text/utf8.hpp"

namespace askwell {

using Metadata = std::vector<std::pair<std::string, std::string>>;

/// Where a stretch of text came from. It runs from `at` to the next Origin's, or to the text's end.
/// If bytes [start, end) are as many as its own, it is a copy of them. If not, as for an HTML
/// entity, it stands for all of them.
struct Origin {
  std::size_t at = 0;
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t line = 1;  ///< That `start` is on.

  bool operator==(const Origin&) const = default;
};

/// The text under one heading. An empty line ends a paragraph.
struct Section {
  std::string text;
  std::string heading{};  ///< With the headings above it, as "Setup > Linux".
  /// In order, and the first at 0. If there are none, positions are those in `text` itself.
  std::vector<Origin> origins{};
  std::size_t line = 0;  ///< Without origins, the line of the record in its file, or 0.
};

/// A file, one record of a file, or a host's string.
struct Document {
  std::string
      source;  ///< What a citation calls it: a path, "path#record", or the host's name for it.
  std::vector<Section> sections;
  std::string title{};
  std::string background{};  ///< It helps to find the document, and is never quoted.
  Metadata metadata{};  ///< For filters and for credit, such as "link", "author" and "licence".
};

/// Where the "#" before a record's name is in `source`, or npos. That of "C#/a.md" is none.
inline std::size_t record_mark(std::string_view source) {
  const std::string lower = ascii_lower(source);
  std::size_t mark = std::string::npos;
  for (const std::string_view ending : {".json#", ".jsonl#", ".ndjson#", ".xml#", ".gz#"}) {
    if (const std::size_t at = lower.find(ending); at != std::string::npos)
      mark = std::min(mark, at + ending.size() - 1);
  }
  return mark;
}

/// A host's string as a document.
inline Document text_document(std::string source, std::string text, std::string title = {}) {
  return {std::move(source), {{std::move(text)}}, std::move(title)};
}

}  // namespace askwell
