#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "askwell/faq/data.hpp"
#include "askwell/support/limits.hpp"
#include "faq/features.hpp"

namespace askwell::faq {

struct RowRange {
  Row begin = 0;
  Row end = 0;
};

/// Every text that training sees, a row each.
struct Corpus {
  /// An entry's distinct wordings, and after them its hints: its label and the start of its answer.
  struct Entry {
    Row begin;
    Row hints;
    Row end;
  };

  std::vector<std::string> texts;
  std::vector<Entry> entries;
  RowRange out_of_scope;
  RowRange unrelated;
  RowRange non_questions;

  Corpus() = default;
  /// Refuses data that cannot be trained on.
  Corpus(const FaqData& data, const Limits& limits);

  [[nodiscard]] Members members() const;
  [[nodiscard]] RowRange background() const { return {unrelated.begin, non_questions.end}; }

  friend void transfer(Archive& archive, Corpus& corpus);
};

}  // namespace askwell::faq
