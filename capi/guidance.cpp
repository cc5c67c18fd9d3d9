#include "guidance_handle.hpp"

using namespace askwell;
using namespace askwell::capi;

askwell_status askwell_question_type(const char* question, size_t length, int32_t* type,
                                     askwell_error** error) {
  return guard(error, [&] {
    require(type, "type") =
        static_cast<int32_t>(question_type(view({question, length}, "question")));
  });
}

askwell_status askwell_guidance_create(uint64_t seed, askwell_guidance** guidance,
                                       askwell_error** error) {
  return create(guidance, error, [&] { return askwell_guidance(seed); });
}

askwell_status askwell_guidance_add_passage(askwell_guidance* guidance, uint64_t passage,
                                            askwell_error** error) {
  return guard(error, [&] { require(guidance, "guidance").add_passage(passage); });
}

void askwell_guidance_remove_passage(askwell_guidance* guidance, uint64_t passage) {
  if (guidance != nullptr) guidance->remove_passage(passage);
}

askwell_status askwell_guidance_count_annotations(askwell_guidance* guidance, uint64_t passage,
                                                  int32_t type, size_t count,
                                                  askwell_error** error) {
  return guard(error, [&] {
    require(guidance, "guidance")
        .count_annotations(passage, to_enum(type, kQuestionTypeNames), count);
  });
}

askwell_status askwell_guidance_set_dev_score(askwell_guidance* guidance, int32_t type,
                                              double exact_match, double f1,
                                              askwell_error** error) {
  return guard(error, [&] {
    require(guidance, "guidance")
        .set_dev_score(to_enum(type, kQuestionTypeNames), {exact_match, f1});
  });
}

double askwell_guidance_weight(const askwell_guidance* guidance, int32_t type) {
  const auto index = static_cast<size_t>(type);
  return guidance != nullptr && index < kQuestionWords ? guidance->weights()[index] : 0;
}

askwell_status askwell_guidance_next(askwell_guidance* guidance, const uint64_t* skip,
                                     uint64_t* passage, int32_t* type, askwell_error** error) {
  return guard(error, [&] {
    const std::optional<Task> task =
        require(guidance, "guidance").next(skip != nullptr ? std::optional(*skip) : std::nullopt);
    if (!task) fail(ErrorCode::not_found, "there is no passage to draw");
    require(passage, "passage") = task->passage;
    require(type, "type") = static_cast<int32_t>(task->type);
  });
}

void askwell_guidance_free(askwell_guidance* guidance) { delete guidance; }
