#include "studio/answering.hpp"

#include "askwell/text/sentence.hpp"
#include "studio/store/passages.hpp"

namespace askwell::studio {
namespace {

Filter read_filter(const Request& request) {
  Filter filter;
  const Json* given = find_member(request.fields, "filter");
  if (given == nullptr) return filter;
  if (!given->is_object()) fail(ErrorCode::invalid_argument, "\"filter\" must be an object");
  for (const auto& [name, values] : given->items()) {
    for (const Json& value : values.is_array() ? values : Json::array({values})) {
      if (!value.is_string())
        fail(ErrorCode::invalid_argument, "a filter's value must be a string");
      filter.emplace_back(name, value.get<std::string>());
    }
    // Dropping the name would let every passage through.
    if (values.empty()) fail(ErrorCode::invalid_argument, "a filter's name needs a value");
  }
  return filter;
}

template <class T>
void keep_first(std::vector<T>& items, std::size_t count) {
  if (items.size() > count) items.resize(count);
}

}  // namespace

std::optional<FixedPassage> Answering::chosen_passage(const Request& request) {
  std::optional<std::string> text = request.field<std::string>("passage");
  const std::optional<std::size_t> id = request.optional_number("passage_id");
  if (text && id) fail(ErrorCode::invalid_argument, R"(give "passage" or "passage_id", not both)");
  if (text) return FixedPassage{"passage", *std::move(text)};
  if (!id) return std::nullopt;
  return database_.read([&](Connection& sql) { return load_open_passage(sql, *id); });
}

Record Answering::reply(const Request& request, Conversation& conversation) {
  const std::string question = request.text("question");
  const std::size_t top = request.count("top", 1, kMostCandidates);
  const Filter filter = read_filter(request);
  const std::optional<FixedPassage> passage = chosen_passage(request);
  Reply found = [&] {
    ModelPool::Lease lease = pool_.acquire();
    if (passage) return ask_passage(lease.reader(), conversation, question, *passage);
    if (!lease.knowledge().faq && !lease.knowledge().index)
      refuse(Status::conflict, R"(this server has no --faq or --index, so give a "passage")");
    return lease.assistant().ask(conversation, question, filter);
  }();
  if (!passage && found.kind != ReplyKind::quote && (!found.faq || needs_review(*found.faq)))
    review_.note(question);
  keep_first(found.candidates, top);
  if (passage) return to_record(found, passage->source);
  return to_record(found, found.kind == ReplyKind::faq ? Record("faq") : Record());
}

Record Answering::ask(const Request& request) {
  Conversation alone;
  return reply(request, alone);
}

Record Answering::chat(const Request& request) {
  Conversation conversation;
  if (const Json* saved = find_member(request.fields, "conversation")) {
    conversation = from_caller([&] {
      return with_place([] { return "\"conversation\""; },
                        [&] { return Conversation::restore(saved->dump(), limits_); });
    });
  }
  Record record = reply(request, conversation);
  // No model looks this far back, and an endless chat would outgrow a request.
  constexpr std::ptrdiff_t kKeptTurns = 50;
  std::vector<Turn>& turns = conversation.turns;
  turns.erase(turns.begin(), turns.end() - std::min(std::ssize(turns), kKeptTurns));
  record["conversation"] = Record::parse(conversation.save());
  return record;
}

Record Answering::faq(const Request& request) {
  const std::string question = request.text("question");
  const std::size_t top = request.count("top", FaqAskOptions().top, kMostCandidates);
  check_question(question, limits_);
  FaqAnswer answer = [&] {
    ModelPool::Lease lease = pool_.acquire();
    // Until there is a FAQ, every question is one to start it with.
    if (!lease.knowledge().faq)
      return FaqAnswer{.reason = FaqReason::unsupported, .candidates = {}};
    return lease.faq().ask(question);
  }();
  if (needs_review(answer)) review_.note(question);
  keep_first(answer.candidates, answer.tied ? std::max<std::size_t>(top, 2) : top);
  return to_record(answer, answer.data && has_only_labels(*answer.data));
}

Record Answering::search(const Request& request) {
  constexpr std::size_t kMostHits = 100;
  const std::string question = request.text("question");
  const std::size_t top = request.count("top", Searcher::kDefaultTop, kMostHits);
  const Filter filter = read_filter(request);
  ModelPool::Lease lease = pool_.acquire();
  if (!lease.knowledge().index) refuse(Status::conflict, "this server has no --index");
  return {{"hits", to_records(lease.searcher().search(question, top, filter))}};
}

}  // namespace askwell::studio
