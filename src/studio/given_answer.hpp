#pragma once

#include "studio/request.hpp"
#include "studio/store/answers.hpp"

namespace askwell::studio {

/// Reads `start` and `end` or `no_answer`, and the acts. With `model`, `confirm` takes its span.
inline StoredAnswer read_given_answer(const Request& request, std::string_view passage,
                                      const StoredAnswer* model = nullptr) {
  const bool has_span = request.optional_number("start") || request.optional_number("end");
  const bool confirms = model != nullptr && request.flag("confirm");
  if (int{has_span} + int{request.flag("no_answer")} + int{confirms} != 1) {
    fail(ErrorCode::invalid_argument, R"(give either "start" and "end", or "no_answer"{})",
         model != nullptr ? R"(, or "confirm")" : "");
  }
  StoredAnswer answer{confirms ? model->span : TextRange(),
                      request.choice("affirmation", kAffirmationNames),
                      request.choice("continuation", kContinuationNames)};
  if (!has_span) return answer;
  const auto [start, end] = answer.span = {request.number("start"), request.number("end")};
  if (start >= end || end > passage.size()) {
    fail(ErrorCode::invalid_argument, "{} to {} is not a span of the passage's {} bytes", start,
         end, passage.size());
  }
  if (inside_character(passage, start) || inside_character(passage, end)) {
    fail(ErrorCode::invalid_argument, "{} to {} cuts a character: offsets count UTF-8 bytes", start,
         end);
  }
  if (trim(answer.quote(passage)).empty())
    fail(ErrorCode::invalid_argument, "{} to {} holds only white space", start, end);
  return answer;
}

}  // namespace askwell::studio
