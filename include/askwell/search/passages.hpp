#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "askwell/search/document.hpp"
#include "askwell/text/transcript.hpp"

namespace askwell {

/// What is searched and read: a few paragraphs of one section, with all that a citation needs.
struct SourcePassage {
  std::string source;
  std::string title;
  Metadata metadata;
  std::string background;  ///< Only a document's first passage has it.
  Section section;         ///< Its origins are those of this text.
  /// Without origins, the byte of the section's whole text that this text starts at.
  std::size_t offset = 0;
  /// In a transcript, the number of its first utterance.
  std::optional<std::size_t> first_utterance{};

  [[nodiscard]] const std::string& text() const { return section.text; }
  /// What is embedded: the title and heading, and then the text.
  [[nodiscard]] std::string titled_text() const;
  /// Stands for `titled_text`, in any index.
  [[nodiscard]] std::uint64_t key() const;
};

/// Where some text of a passage lies in its source.
struct Citation {
  std::string source;
  std::string title{};
  std::string heading{};
  /// Bytes of the file as UTF-8, or of the text of a record or a string.
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t line = 0;  ///< Of the file, from 1. 0 if there is no file.
  std::optional<std::size_t> utterance{};
  Metadata metadata{};

  bool operator==(const Citation&) const = default;
};

Citation cite(const SourcePassage& passage, TextRange quoted);

/// Cuts each section at paragraphs, and a long paragraph at sentences, so that a passage fits one
/// window of a reader. Together they hold all of the text but the space between them.
std::vector<SourcePassage> split_into_passages(const Document& document);

}  // namespace askwell
