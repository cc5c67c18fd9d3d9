#include "studio/store/faq_entries.hpp"

#include "askwell/faq/changes.hpp"
#include "support/json.hpp"

namespace askwell::studio {
namespace {

struct TouchedEntry {
  std::string label;
  std::optional<std::string> answer;
  std::optional<std::string> given;
};

std::vector<TouchedEntry> touched_entries(Connection& sql) {
  std::vector<TouchedEntry> entries;
  for (Rows row = sql.rows("SELECT label, answer, given FROM faq_entries"); row.next();) {
    entries.push_back({row.take<std::string>(), row.take<std::optional<std::string>>(),
                       row.take<std::optional<std::string>>()});
  }
  return entries;
}

/// All that EntryFinder needs, beside the label.
std::string entry_json(const FaqEntry& entry) {
  return Json{
      {"answer", entry.answer}, {"questions", entry.questions}, {"source", entry.label_source}}
      .dump();
}

FaqEntry as_it_was(const TouchedEntry& touched) {
  if (!touched.given) return {touched.label, touched.answer.value_or("")};
  const Json json = Json::parse(*touched.given);
  return {.label = touched.label,
          .answer = json.at("answer"),
          .questions = json.at("questions"),
          .label_source = json.at("source")};
}

}  // namespace

FaqEntries::FaqEntries(std::shared_ptr<const FaqData> given) : given_(std::move(given)) {
  if (!given_) return;
  for (const FaqEntry& entry : given_->entries) by_label_[entry.label] = &entry;
}

void FaqEntries::adopt(Connection& sql) const {
  if (!given_) return;
  const EntryFinder finder(*given_);
  const std::vector<TouchedEntry> entries = touched_entries(sql);
  sql.run("DELETE FROM faq_entries");
  std::map<std::string, std::string> new_labels;
  for (TouchedEntry touched : entries) {
    const FaqEntry old = as_it_was(touched);
    const auto same = by_label_.find(old.label);
    const FaqEntry* now = same != by_label_.end() ? same->second : nullptr;
    if (touched.given && (now == nullptr || entry_json(*now) != *touched.given)) {
      const std::optional<std::size_t> found = finder.find(old);
      if (!found) continue;
      now = &given_->entries[*found];
    }
    if (now != nullptr && !touched.given && now->label_source != LabelSource::given) {
      touched.label += " (reviewed)";  // A row's number has taken its name.
    } else if (now != nullptr) {
      if (!touched.given || now->answer != old.answer) touched.answer.reset();
      touched.label = now->label;
      touched.given = entry_json(*now);
    }
    sql.run("REPLACE INTO faq_entries VALUES (?, ?, ?)",
            {touched.label, touched.answer, touched.given});
    new_labels[old.label] = touched.label;
  }
  sql.run(
      "WITH moved (old, new) AS MATERIALIZED (SELECT key, value FROM json_each(?)) "
      "UPDATE live_questions SET label = (SELECT new FROM moved WHERE old = label) "
      "WHERE decision = 'assign'",
      {Json(new_labels).dump()});
  sql.run("UPDATE live_questions SET decision = NULL WHERE decision = 'assign' AND label IS NULL");
}

std::map<std::string, std::string> FaqEntries::answers(Connection& sql) const {
  std::map<std::string, std::string> all;
  for (const auto& [label, entry] : by_label_) all.emplace(label, entry->answer);
  for (const TouchedEntry& entry : touched_entries(sql)) {
    if (entry.answer && (given_ || !entry.given)) all[entry.label] = *entry.answer;
  }
  return all;
}

void FaqEntries::touch(Connection& sql, const std::string& label) const {
  if (const auto found = by_label_.find(label); found != by_label_.end()) {
    sql.run("INSERT OR IGNORE INTO faq_entries VALUES (?, NULL, ?)",
            {label, entry_json(*found->second)});
  } else if (!sql.value<bool>("SELECT given IS NULL FROM faq_entries WHERE label = ?", {label})) {
    fail(ErrorCode::not_found, "the FAQ has no entry '{}'", label);
  }
}

FaqData FaqEntries::changes(Connection& sql) const {
  std::map<std::string, FaqEntry> wanted;
  for (const TouchedEntry& entry : touched_entries(sql)) {
    // With no FAQ given, the decisions about one lie unused until it is.
    if (given_ || !entry.given) wanted[entry.label] = {entry.label, entry.answer.value_or("")};
  }
  FaqData data;
  Rows row = sql.rows(
      "SELECT text, label FROM live_questions "
      "WHERE decision IN ('assign', 'out_of_scope') ORDER BY id");
  while (row.next()) {
    auto question = row.take<std::string>();
    if (const auto label = row.take<std::optional<std::string>>(); !label) {
      data.out_of_scope.push_back(std::move(question));
    } else if (const auto entry = wanted.find(*label); entry != wanted.end()) {
      entry->second.questions.push_back(std::move(question));
    }
  }
  for (auto& [label, entry] : wanted) {
    if (!entry.questions.empty() || !entry.answer.empty()) data.entries.push_back(std::move(entry));
  }
  return data;
}

}  // namespace askwell::studio
