#include "askwell/assistant/assistant.hpp"

#include "askwell/model/hub.hpp"
#include "askwell/text/sentence.hpp"
#include "assistant/index_turn.hpp"
#include "assistant/references.hpp"
#include "assistant/replies.hpp"

namespace askwell {
namespace {

using namespace assistant;

/// A FAQ's own threshold assumes that there is nothing else to turn to. Below this, a quote may
/// win.
constexpr float kConfidentFaq = 0.9F;

/// Someone wrote the stored answer for this purpose, so the quote needs four times its odds.
bool beats(float quote, float stored) { return quote * (1 - stored) > 4 * stored * (1 - quote); }

Reply to_reply(const Answer& answer, const FixedPassage& passage, float threshold, Turn& turn) {
  Reply reply;
  for (const Span& span : answer.candidates) {
    const auto lines =
        std::ranges::count(std::string_view(passage.text).substr(0, span.start), '\n');
    reply.candidates.push_back(to_quote(span, span.score, passage.text,
                                        {passage.source,
                                         {},
                                         {},
                                         span.start,
                                         span.end,
                                         1 + static_cast<std::size_t>(lines),
                                         span.utterance}));
  }
  turn.source = passage.source;
  settle(reply, turn, answer, threshold);
  return reply;
}

Reply read_passage_turn(Reader& reader, std::span<const Turn> history, const FixedPassage& passage,
                        Turn& turn, const Cancellation* cancellation) {
  return to_reply(
      reader.ask({turn.question, passage.text, history, passage.utterances}, cancellation), passage,
      reader.options().threshold, turn);
}

}  // namespace

Reply ask_passage(Reader& reader, Conversation& conversation, std::string_view question,
                  const FixedPassage& passage, const Cancellation* cancellation) {
  Turn turn{std::string(question)};
  Reply reply = read_passage_turn(reader, conversation.turns, passage, turn, cancellation);
  conversation.turns.push_back(std::move(turn));
  return reply;
}

Assistant::Assistant(Knowledge knowledge, const AssistantOptions& options)
    : options_(options), passage_(std::move(knowledge.passage)) {
  const ReaderOptions& shared = options.reader;
  if (!knowledge.index && !knowledge.faq && !passage_)
    fail(ErrorCode::invalid_argument, "an assistant needs an index, a FAQ or a passage");
  if (knowledge.index && passage_)
    fail(ErrorCode::invalid_argument, "an assistant takes an index or a passage, not both");
  check_range("the passages to read", static_cast<double>(options.passages), 1, 100);
  if (knowledge.faq)
    faq_.emplace(*std::move(knowledge.faq), FaqAskOptions{shared.session, shared.limits});
  if (knowledge.index)
    searcher_.emplace(*std::move(knowledge.index), SearchOptions{shared.session, shared.limits});
  if (searcher_ || passage_)
    reader_.emplace(knowledge.reader ? knowledge.reader : Model::load(kDefaultReader), shared);
}

Reply Assistant::ask(Conversation& conversation, std::string_view question, const Filter& filter,
                     const Cancellation* cancellation) {
  check_question(question, options_.reader.limits);
  const std::span<const Turn> history = conversation.turns;
  std::optional<FaqAnswer> stored;
  if (faq_) stored = faq_->ask(question, cancellation);
  const FaqEntry* entry = stored ? stored->entry() : nullptr;
  // The FAQ sees no history, so it would take "and how much is it?" for a question of its own.
  const bool follows_on =
      !history.empty() && !history.back().source.empty() && refers_back(question);

  Turn turn{std::string(question)};
  Reply reply;
  if (reader_ && (entry == nullptr || follows_on || stored->confidence < kConfidentFaq)) {
    if (passage_) reply = read_passage_turn(*reader_, history, *passage_, turn, cancellation);
    if (searcher_)
      reply = IndexTurn(*searcher_, *reader_, options_.passages, filter, cancellation)
                  .answer(history, turn);
  }
  const bool stayed = follows_on && (passage_ || turn.depth != 0);
  if (entry != nullptr &&
      (reply.kind == ReplyKind::none || (!stayed && !beats(reply.score, stored->confidence)))) {
    // In a FAQ of labels alone, the label is the answer.
    reply = {ReplyKind::faq, entry->answer.empty() ? entry->label : entry->answer,
             stored->confidence};
    turn = {std::string(question), reply.text};
  }
  reply.faq = std::move(stored);
  conversation.turns.push_back(std::move(turn));
  return reply;
}

std::vector<Reply> Assistant::ask(std::span<const std::string_view> questions, const Filter& filter,
                                  const Cancellation* cancellation) {
  std::vector<Reply> replies;
  std::vector<Query> together;
  for (const std::string_view question : questions) {
    Conversation alone;
    if (passage_ && !faq_) {
      together.push_back({question, passage_->text, {}, passage_->utterances});
    } else {
      replies.push_back(ask(alone, question, filter, cancellation));
    }
  }
  if (!reader_) return replies;
  for (const Answer& answer : reader_->ask(together, cancellation)) {
    Turn unused;
    replies.push_back(to_reply(answer, *passage_, options_.reader.threshold, unused));
  }
  return replies;
}

}  // namespace askwell
