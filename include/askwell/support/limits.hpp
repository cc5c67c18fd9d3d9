#pragma once

#include <cstddef>
#include <string_view>

#include "askwell/support/error.hpp"

namespace askwell {

/// Input past one of these is refused before any work is done on it.
struct Limits {
  std::size_t max_passage_bytes = std::size_t{16} << 20;
  std::size_t max_question_bytes = std::size_t{64} << 10;
  std::size_t max_file_bytes = std::size_t{4} << 30;  ///< Also after unpacking.
  std::size_t max_nesting = 128;
  /// Training takes time in proportion to the entries times the wordings.
  std::size_t max_faq_entries = 10'000;
};

inline void check_size(std::string_view what, std::size_t bytes, std::size_t limit,
                       std::string_view limit_name) {
  if (bytes > limit) {
    fail(ErrorCode::limit_exceeded, "{} is longer than the limit {} ({} bytes)", what, limit_name,
         limit);
  }
}

inline float checked_threshold(float threshold) {
  if (!(threshold >= 0 && threshold <= 1)) {
    fail(ErrorCode::invalid_argument, "the threshold must be from 0 to 1, not {}", threshold);
  }
  return threshold;
}

inline void check_range(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most))
    fail(ErrorCode::invalid_argument, "{} must be from {} to {}, not {:g}", name, least, most,
         value);
}

}  // namespace askwell
