#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace askwell {

struct LabelledQuestion {
  std::string id;
  std::string text;
  std::size_t passage = 0;              ///< An index into ReadingSet::passages.
  std::vector<std::string> references;  ///< Empty if the passage holds no answer.
};

struct ReadingSet {
  std::vector<std::string> passages;
  std::vector<LabelledQuestion> questions;
};

}  // namespace askwell
