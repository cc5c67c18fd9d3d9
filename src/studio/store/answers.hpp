#pragma once

#include <optional>
#include <string>

#include "askwell/eval/reading_set.hpp"
#include "formats/reply_records.hpp"
#include "studio/store/connection.hpp"

namespace askwell::studio {

/// A person's answer or the model's.
struct StoredAnswer {
  TextRange span{};  ///< Empty for no answer.
  std::optional<Affirmation> affirmation{};
  std::optional<Continuation> continuation{};
  std::string wording{};  ///< Empty if it is the span's own.

  [[nodiscard]] bool found() const { return span.start != span.end; }
  [[nodiscard]] std::string_view quote(std::string_view passage) const {
    return passage.substr(span.start, span.end - span.start);
  }
  bool operator==(const StoredAnswer&) const = default;
};

/// Its text, offsets and acts.
Record to_record(const StoredAnswer& answer, std::string_view passage);

/// Takes the columns span_start, span_end, affirmation, continuation and wording.
StoredAnswer take_answer(Rows& row);

enum class AnswerKind { correction, expert, verification };

void add_user_answer(Connection& sql, std::size_t question, std::string_view contributor,
                     AnswerKind kind, const StoredAnswer& answer,
                     std::optional<double> agreement = {});
void add_model_answer(Connection& sql, std::size_t question, const Answer& answer,
                      std::size_t model_version);

/// The correction, or the expert's reply.
std::optional<StoredAnswer> first_answer(Connection& sql, std::size_t question);

struct AnsweredTurn {
  std::string question;
  StoredAnswer answer;
};
std::vector<AnsweredTurn> answered_turns(Connection& sql, std::size_t dialogue);

/// Every corrected question and every dialogue that counts. Second answers are more references.
ReadingSet collected_answers(Connection& sql);
std::size_t count_collected(Connection& sql);

}  // namespace askwell::studio
