#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/eval/reading_set.hpp"

/// A checked set, arranged as every format lays it out, and the writers that take it.
namespace askwell::reading {

struct Reference {
  std::string_view text;  ///< With a place, it is the passage's text there.
  std::optional<TextRange> place;
  std::optional<std::size_t> utterance;
};

struct ExportedQuestion {
  const LabelledQuestion* labels;
  std::vector<Reference> references;
};

/// A question that stands alone is a dialogue of one turn.
using ExportedDialogue = std::vector<ExportedQuestion>;

struct ExportedPassage {
  std::string_view text;
  std::string title;
  std::string background;
  std::vector<Utterance> utterances;  ///< In order. An empty speaker lies just before its text.
  std::vector<ExportedDialogue> dialogues;
};

std::string write_squad(std::span<const ExportedPassage> passages);
std::string write_quac(std::span<const ExportedPassage> passages);
std::string write_friendsqa(std::span<const ExportedPassage> passages);
std::string write_csv(std::span<const ExportedPassage> passages, ReadingFormat metrics);

}  // namespace askwell::reading
