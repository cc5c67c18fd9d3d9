#include "formats/reply_records.hpp"

namespace askwell {
namespace {

Record to_record(const Citation& citation) {
  Record record = {{"source", citation.source}, {"start", citation.start}, {"end", citation.end}};
  if (citation.line != 0) record["line"] = citation.line;
  if (!citation.title.empty()) record["title"] = citation.title;
  if (!citation.heading.empty()) record["heading"] = citation.heading;
  if (citation.utterance) record["utterance"] = *citation.utterance;
  if (!citation.metadata.empty()) record["metadata"] = to_records(citation.metadata);
  return record;
}

Record to_record(const Quote& quote) {
  Record record = {{"answer", quote.text}, {"score", quote.score}};
  record.update(to_record(quote.citation));
  return record;
}

}  // namespace

Record to_records(const Metadata& metadata) {
  Record records = Record::array();
  for (const auto& [name, value] : metadata) records.push_back({{"name", name}, {"value", value}});
  return records;
}

Record to_records(std::span<const Hit> hits) {
  Record records = Record::array();
  for (const Hit& hit : hits) {
    Record record = {{"text", hit.passage.text()}, {"score", hit.score}};
    record.update(to_record(cite(hit.passage, {0, hit.passage.text().size()})));
    records.push_back(std::move(record));
  }
  return records;
}

Record to_record(const Reply& reply, const Record& source) {
  Record record = {{"answer", nullptr},
                   {"start", nullptr},
                   {"end", nullptr},
                   {"score", reply.score},
                   {"affirmation", name_of(reply.affirmation, kAffirmationNames)},
                   {"continuation", name_of(reply.continuation, kContinuationNames)},
                   {"source", source},
                   {"kind", kReplyKindNames[reply.kind]},
                   {"question_shortened", reply.question_shortened},
                   {"candidates", Record::array()}};
  if (!reply.candidates.empty() && reply.candidates.front().citation.utterance)
    record["utterance"] = nullptr;
  if (reply.kind == ReplyKind::quote) record.update(to_record(reply.candidates.front()));
  if (const FaqEntry* entry =
          reply.faq && reply.kind == ReplyKind::faq ? reply.faq->entry() : nullptr)
    record.update({{"answer", reply.text}, {"label", entry->label}});
  for (const Quote& quote : reply.candidates) record["candidates"].push_back(to_record(quote));
  if (reply.kind == ReplyKind::none && !reply.nearest.empty())
    record["nearest"] = to_records(reply.nearest);
  return record;
}

Record to_record(const FaqAnswer& answer, bool labels_only) {
  Record record = {{"label", nullptr},
                   {"answer", nullptr},
                   {"confidence", answer.confidence},
                   {"reason", kFaqReasonNames[answer.reason]},
                   {"candidates", Record::array()}};
  for (const FaqCandidate& candidate : answer.candidates) {
    record["candidates"].push_back({{"label", candidate.entry->label}, {"score", candidate.score}});
  }
  const FaqEntry* entry = answer.entry();
  if (entry == nullptr) return record;
  record["label"] = entry->label;
  record["answer"] = labels_only ? entry->label : entry->answer;
  if (!entry->metadata.empty()) record["metadata"] = to_records(entry->metadata);
  for (const FollowUp& follow_up : entry->follow_ups) {
    record["follow_ups"].push_back(
        {{"text", follow_up.text},
         {"label", follow_up.label.empty() ? Record() : Record(follow_up.label)}});
  }
  return record;
}

bool has_only_labels(const FaqData& data) {
  return std::ranges::all_of(data.entries, &std::string::empty, &FaqEntry::answer);
}

std::string dump(const Record& record) {
  // A file's name need not be UTF-8.
  return record.dump(-1, ' ', false, Record::error_handler_t::replace);
}

}  // namespace askwell
