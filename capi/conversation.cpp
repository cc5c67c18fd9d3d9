#include "reader_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

askwell_status askwell_conversation_create(askwell_conversation** conversation,
                                           askwell_error** error) {
  return create(conversation, error, [] { return askwell_conversation{}; });
}

askwell_status askwell_conversation_restore(const char* saved, size_t length,
                                            askwell_conversation** conversation,
                                            askwell_error** error) {
  return create(conversation, error, [&] {
    return askwell_conversation{Conversation::restore(view({saved, length}, "saved"))};
  });
}

askwell_status askwell_conversation_ask(askwell_conversation* conversation, askwell_reader* reader,
                                        const char* question, size_t question_length,
                                        const char* passage, size_t passage_length,
                                        const askwell_cancellation* cancellation,
                                        askwell_answers** answers, askwell_error** error) {
  return create_in(conversation, answers, error, [&] {
    return askwell_answers(
        {require(reader, "reader")
             .reader.ask(require(conversation, "conversation").conversation,
                         view({question, question_length}, "question"),
                         view({passage, passage_length}, "passage"), cancellation)});
  });
}

askwell_status askwell_conversation_add(askwell_conversation* conversation, const char* question,
                                        size_t question_length, const char* answer,
                                        size_t answer_length, size_t start, askwell_error** error) {
  return guard(error, [&] {
    Turn turn{std::string(view({question, question_length}, "question")),
              std::string(view({answer, answer_length}, "answer")), start};
    check_turn(turn);
    require(conversation, "conversation").conversation.turns.push_back(std::move(turn));
  });
}

size_t askwell_conversation_count(const askwell_conversation* conversation) {
  return conversation != nullptr ? conversation->conversation.turns.size() : 0;
}

const askwell_turn* askwell_conversation_get(askwell_conversation* conversation, size_t index) {
  if (index >= askwell_conversation_count(conversation)) return nullptr;
  const Turn& turn = conversation->conversation.turns[index];
  conversation->turn = {to_c(turn.question), to_c(turn.answer), turn.start};
  return &conversation->turn;
}

askwell_status askwell_conversation_save(askwell_conversation* conversation, askwell_text* saved,
                                         askwell_error** error) {
  return guard(error, [&] {
    require(saved, "saved") = {};
    askwell_conversation& handle = require(conversation, "conversation");
    handle.saved = handle.conversation.save();
    *saved = to_c(handle.saved);
  });
}

void askwell_conversation_reset(askwell_conversation* conversation) {
  if (conversation != nullptr) conversation->conversation.reset();
}

void askwell_conversation_free(askwell_conversation* conversation) { delete conversation; }
