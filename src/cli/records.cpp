#include "cli/records.hpp"

namespace askwell::cli {
namespace {

Record to_record(const Citation& citation) {
  Record record = {{"source", citation.source}, {"start", citation.start}, {"end", citation.end}};
  if (citation.line != 0) record["line"] = citation.line;
  if (!citation.title.empty()) record["title"] = citation.title;
  if (!citation.heading.empty()) record["heading"] = citation.heading;
  if (citation.utterance) record["utterance"] = *citation.utterance;
  for (const auto& [name, value] : citation.metadata)
    record["metadata"].push_back({{"name", name}, {"value", value}});
  return record;
}

Record to_record(const Quote& quote) {
  Record record = {{"answer", quote.text}, {"score", quote.score}};
  record.update(to_record(quote.citation));
  return record;
}

template <class Act, std::size_t Count>
Record name_of(const std::optional<Act>& act, const Names<Act, Count>& names) {
  return act ? Record(names[*act]) : Record();
}

}  // namespace

std::string describe(const Citation& citation) {
  std::string place = citation.source;
  const bool record = record_mark(place) != std::string::npos;
  if (citation.line != 0 && !record) place += fmt::format(":{}", citation.line);
  if (!citation.heading.empty()) {
    place += ", " + citation.heading;
  } else if (record && !citation.title.empty()) {
    place += ", " + citation.title;
  }
  // A forum's licence asks for these wherever it is quoted.
  for (const auto& [name, value] : citation.metadata) {
    if (name == "link" || name == "author" || name == "licence") place += ", " + value;
  }
  return printable(place);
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

}  // namespace askwell::cli
