#include "studio/faq_review.hpp"

#include "formats/plain_text.hpp"

namespace askwell::studio {
namespace {

enum class Decision { assign, new_entry, out_of_scope, dismiss, undo };
constexpr Names<Decision, 5> kDecisionNames{"decision",
                                            {"assign", "new", "out_of_scope", "dismiss", "undo"}};

std::size_t count_waiting(Connection& sql) {
  return sql.value<std::size_t>("SELECT count(*) FROM live_questions WHERE decision IS NULL");
}

Record group_record(const ReviewGroup& group, std::span<const LiveQuestion> waiting,
                    std::span<const std::size_t> ids) {
  Record record = {{"questions", Record::array()},
                   {"reason", nullptr},
                   {"confidence", nullptr},
                   {"candidates", Record::array()}};
  for (const std::size_t i : group.questions) {
    record["questions"].push_back(
        {{"id", ids[i]}, {"text", waiting[i].text}, {"times", waiting[i].times}});
  }
  if (!group.answer) return record;
  record["reason"] = kFaqReasonNames[group.answer->reason];
  record["confidence"] = group.answer->confidence;
  for (const auto& [entry, score] : group.answer->candidates) {
    record["candidates"].push_back(
        {{"label", entry->label}, {"answer", entry->answer}, {"score", score}});
  }
  return record;
}

}  // namespace

FaqReview::FaqReview(Database& database, const ModelPool& pool, LivingFaq& faq,
                     FaqResources resources, std::size_t limit, Notice notice)
    : database_(database),
      pool_(pool),
      faq_(faq),
      limit_(limit),
      limits_(resources.limits),
      notice_(std::move(notice)),
      waiting_(database.read(count_waiting)),
      queue_(std::move(resources)) {}

void FaqReview::note(std::string_view question) {
  constexpr std::size_t kLongestWording = 1000;
  if (limit_ == 0 || question.size() > kLongestWording) return;
  const std::string text = single_spaced(question);
  if (text.empty()) return;
  const std::string folded = ascii_lower(text);
  const auto store = [&](Connection& sql) {
    if (sql.run("UPDATE live_questions SET times = times + 1 WHERE folded = ?", {folded}) != 0)
      return;
    if (waiting_ >= limit_) return;
    sql.run("INSERT INTO live_questions (folded, text) VALUES (?, ?)", {folded, text});
    if (++waiting_ == limit_) notice_("the review queue is full, so new questions are not kept");
  };
  try {
    database_.write(store, Survives::kill);
  } catch (const Error& error) {
    notice_(error.what());
  }
}

Record FaqReview::queue(const Request& request) {
  const std::size_t count = request.count("count", 10, 100);
  const std::scoped_lock lock(choosing_);
  std::vector<std::size_t> ids;
  std::vector<LiveQuestion> waiting;
  database_.read([&](Connection& sql) {
    Rows row =
        sql.rows("SELECT id, text, times FROM live_questions WHERE decision IS NULL ORDER BY id");
    while (row.next()) {
      ids.push_back(row.take<std::size_t>());
      waiting.push_back({row.take<std::string>(), row.take<std::size_t>()});
    }
  });
  const std::string error = faq_.error();
  Record record = {{"waiting", waiting.size()},
                   {"rebuilding", faq_.rebuilding()},
                   {"error", error.empty() ? Record() : Record(error)},
                   {"groups", Record::array()}};
  if (waiting.empty()) return record;
  const std::optional<FaqModel> model = pool_.knowledge()->faq;
  for (const ReviewGroup& group : queue_.next(model ? &*model : nullptr, waiting, count))
    record["groups"].push_back(group_record(group, waiting, ids));
  return record;
}

void FaqReview::add_entry(Connection& sql, const std::string& label,
                          const std::string& answer) const {
  const std::map<std::string, std::string> known = faq_.entries().answers(sql);
  if (const auto found = known.find(label); found != known.end()) {
    if (found->second == answer) return;  // A retry.
    refuse(Status::conflict, "the FAQ already has an entry '{}'", label);
  }
  if (label == kOutOfScope) fail(ErrorCode::invalid_argument, "the label '{}' is reserved", label);
  if (known.size() >= limits_.max_faq_entries) {
    fail(ErrorCode::limit_exceeded, "the FAQ has reached the limit max_faq_entries ({})",
         limits_.max_faq_entries);
  }
  if (sql.run("INSERT OR IGNORE INTO faq_entries VALUES (?, ?, NULL)", {label, answer}) == 0)
    refuse(Status::conflict, "a FAQ that was given before has an entry '{}'", label);
}

Record FaqReview::decide(const Request& request) {
  Decision decision = kDecisionNames.parse(request.text("decision"));
  const Json ids = request.fields.value("questions", Json());
  if (!ids.is_array() || ids.empty() || !std::ranges::all_of(ids, &Json::is_number_unsigned))
    fail(ErrorCode::invalid_argument, "\"questions\" must list the ids of questions");
  const std::size_t waiting = database_.write([&](Connection& sql) {
    std::optional<std::string> label;
    if (decision == Decision::new_entry) {
      add_entry(sql, label.emplace(trim(request.text("label"))),
                request.optional_text("answer").value_or(""));
      decision = Decision::assign;
    } else if (decision == Decision::assign) {
      faq_.entries().touch(sql, label.emplace(request.text("label")));
    }
    for (const Json& id : ids) {
      if (sql.run("UPDATE live_questions SET decision = nullif(?, 'undo'), label = ? WHERE id = ?",
                  {kDecisionNames[decision], label, id.get<std::size_t>()}) == 0)
        fail(ErrorCode::not_found, "there is no live question {}", id.get<std::size_t>());
    }
    sql.run(
        "DELETE FROM faq_entries WHERE given IS NULL "
        "AND label NOT IN (SELECT label FROM live_questions WHERE decision = 'assign')");
    return waiting_ = count_waiting(sql);
  });
  faq_.rebuild_soon();
  return {{"waiting", waiting}};
}

Record FaqReview::entries(const Request& /*request*/) {
  Record list = Record::array();
  for (const auto& [label, answer] :
       database_.read([&](Connection& sql) { return faq_.entries().answers(sql); }))
    list.push_back({{"label", label}, {"answer", answer}});
  return {{"entries", std::move(list)}};
}

Record FaqReview::edit(const Request& request) {
  const std::string label = request.text("label");
  const std::string answer = request.text("answer");
  database_.write([&](Connection& sql) {
    faq_.entries().touch(sql, label);
    sql.run("UPDATE faq_entries SET answer = ? WHERE label = ?", {answer, label});
  });
  faq_.rebuild_soon();
  return {{"label", label}, {"answer", answer}};
}

}  // namespace askwell::studio
