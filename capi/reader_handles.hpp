#pragma once

#include "askwell/reader/reader.hpp"
#include "boundary.hpp"

struct askwell_reader {
  askwell::Reader reader;
};

/// C views of answers that it owns.
struct askwell_answers {
  explicit askwell_answers(std::vector<askwell::Answer> found);

  std::vector<askwell::Answer> owned;
  std::vector<std::vector<askwell_span>> spans;
  std::vector<askwell_answer> answers;
};
