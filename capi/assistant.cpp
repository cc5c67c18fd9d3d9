#include "askwell/eval/retrieval.hpp"
#include "askwell/formats/passage.hpp"
#include "assistant_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_assistant {
  Assistant assistant;
  std::shared_ptr<const FaqView> faq;
  Limits limits;
};

askwell_reply::askwell_reply(Reply given, std::shared_ptr<const FaqView> entries)
    : owned(std::move(given)), faq(std::move(entries)), nearest(std::move(owned.nearest)) {
  for (const Quote& quote : owned.candidates)
    quotes.push_back({to_c(quote.text), citations.emplace_back(quote.citation).view(), quote.score,
                      0, 0, to_c(quote.before), to_c(quote.after)});
  info = {to_c(owned.text),
          owned.kind == ReplyKind::quote ? quotes.front().citation : nullptr,
          owned.kind == ReplyKind::faq && owned.faq ? faq->find(owned.faq->entry()) : nullptr,
          owned.score,
          static_cast<int32_t>(owned.kind),
          from_one(owned.affirmation),
          from_one(owned.continuation),
          owned.question_shortened ? 1 : 0};
}

std::pair<Knowledge, AssistantOptions> capi::read_knowledge(
    const askwell_assistant_options& given) {
  AssistantOptions chosen{reader_options(read_options(given.reader_options))};
  set_if_given(chosen.passages, given.passages);
  Knowledge knowledge;
  if (given.index != nullptr) knowledge.index = given.index->index;
  if (given.faq != nullptr) knowledge.faq = given.faq->view->model;
  if (given.reader != nullptr) knowledge.reader = given.reader->model;
  if (given.passage.length != 0) {
    Passage passage{std::string(view(given.passage, "passage"))};
    if (chosen.reader.format != PassageFormat::text)
      passage = parse_conversation_passage(std::move(passage.text), chosen.reader.limits);
    knowledge.passage = std::make_shared<const FixedPassage>(
        FixedPassage{"passage", std::move(passage.text), std::move(passage.utterances)});
  }
  return {std::move(knowledge), chosen};
}

askwell_status askwell_assistant_create(const askwell_assistant_options* options,
                                        askwell_assistant** assistant, askwell_error** error) {
  return create(assistant, error, [&] {
    const askwell_assistant_options given = read_options(options);
    auto [knowledge, chosen] = read_knowledge(given);
    Assistant made(std::move(knowledge), chosen);
    if (made.reader() != nullptr)
      offload_if_asked(*made.reader(), read_options(given.reader_options));
    return askwell_assistant{std::move(made), given.faq != nullptr ? given.faq->view : nullptr,
                             chosen.reader.limits};
  });
}

askwell_status askwell_assistant_ask(askwell_assistant* assistant,
                                     askwell_conversation* conversation, const char* question,
                                     size_t length, const askwell_text_pair* filter,
                                     size_t filter_count, const askwell_cancellation* cancellation,
                                     askwell_reply** reply, askwell_error** error) {
  return create(reply, error, [&] {
    askwell_assistant& handle = require(assistant, "assistant");
    Conversation alone;
    return askwell_reply(
        handle.assistant.ask(conversation != nullptr ? conversation->conversation : alone,
                             view({question, length}, "question"),
                             to_pairs(filter, filter_count, "filter"), cancellation),
        handle.faq);
  });
}

askwell_status askwell_assistant_evaluate(askwell_assistant* assistant, const char* path,
                                          size_t path_length,
                                          const askwell_evaluate_options* options,
                                          const askwell_cancellation* cancellation,
                                          askwell_reading_scores* scores, askwell_error** error) {
  return guard(error, [&] {
    askwell_assistant& handle = require(assistant, "assistant");
    evaluate_file({path, path_length}, options, handle.limits, scores,
                  [&](const ReadingSet& data, History history, const Progress& report,
                      askwell_reading_scores& found) {
                    AssistantRun run =
                        answer_all(handle.assistant, data, history, report, cancellation);
                    found.recall_at_1 = run.recall_at_1.percent();
                    found.recall_at_5 = run.recall_at_5.percent();
                    return std::move(run.predictions);
                  });
  });
}

void askwell_assistant_free(askwell_assistant* assistant) { delete assistant; }

const askwell_reply_info* askwell_reply_get(const askwell_reply* reply) {
  return reply != nullptr ? &reply->info : nullptr;
}

const askwell_hit* askwell_reply_candidate(const askwell_reply* reply, size_t rank) {
  return reply != nullptr ? item(reply->quotes, rank) : nullptr;
}

const askwell_hit* askwell_reply_nearest(const askwell_reply* reply, size_t rank) {
  return reply != nullptr ? item(reply->nearest.hits, rank) : nullptr;
}

void askwell_reply_free(askwell_reply* reply) { delete reply; }
