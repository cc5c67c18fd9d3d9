#include "formats/faq/builder.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <unordered_set>

#include "formats/plain_text.hpp"

namespace askwell::faq_import {
namespace {

std::string joined_key(std::string_view first, std::string_view second) {
  return fmt::format("{}:{}{}", first.size(), first, second);
}

/// Keeps labels apart from ids, and the ids of one file from those of another.
std::string id_key(std::size_t file, std::string_view id) { return fmt::format("{}:{}", file, id); }
std::string label_key(std::string_view label) { return fmt::format(":{}", label); }

/// Without letter case, Unicode's other forms of a character, or a full stop.
std::string spelling_key(const std::string& text) {
  std::string key = ascii_lower(text);
  if (std::any_of(key.begin(), key.end(), [](char byte) { return (byte & 0x80) != 0; })) {
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(key.c_str())), std::free);
    if (folded) key = reinterpret_cast<const char*>(folded.get());
  }
  if (key.ends_with('.')) key.pop_back();
  return key;
}

/// For metadata and follow-ups, which each row of an entry may repeat.
template <class Pair>
void drop_repeats(std::vector<Pair>& pairs) {
  if (pairs.size() < 2) return;
  std::unordered_set<std::string> seen;
  std::vector<Pair> kept;
  for (Pair& pair : pairs) {
    const auto& [first, second] = pair;
    if (seen.insert(joined_key(first, second)).second) kept.push_back(std::move(pair));
  }
  pairs = std::move(kept);
}

}  // namespace

void Row::add_question(std::string_view text, std::size_t text_line) {
  text = trim_spaces(text);
  if (!text.empty()) questions.push_back({std::string(text), text_line});
}

void Row::add_answer(std::string_view text) {
  text = trim_spaces(text);
  if (answer.empty()) {
    answer = text;
  } else if (!text.empty()) {
    metadata.emplace_back("alternative_answer", text);
  }
}

bool is_out_of_scope(std::string_view label) {
  if (label.size() != kOutOfScope.size()) return false;
  return is_one_of(ascii_lower(label), {kOutOfScope, "out-of-scope", "out of scope"});
}

void Builder::start_file(std::string name) { files_.push_back(std::move(name)); }

void Builder::warn(std::size_t line, std::string_view message) { warn_at(here(line), message); }

void Builder::warn_at(Place place, std::string_view message) {
  result_.warnings.push_back(repair_utf8(fmt::format("{}: {}", describe(place), message)));
}

std::string Builder::describe(Place place) const {
  return place.line == 0 ? files_[place.file]
                         : fmt::format("{}: line {}", files_[place.file], place.line);
}

void Builder::add(Row row) {
  ++rows_;
  if (is_out_of_scope(row.label) || is_out_of_scope(row.answer)) {
    for (Wording& question : row.questions) {
      result_.data.out_of_scope.push_back(std::move(question.text));
      out_of_scope_places_.push_back(here(question.line));
    }
    return;
  }
  if (row.label.empty() && row.answer.empty()) {
    if (row.questions.empty()) warn(row.line, "no question, answer or label, so it is left out");
    for (const Wording& question : row.questions) {
      warn(question.line,
           fmt::format("'{}' has no answer or label, so it is left out", excerpt(question.text)));
    }
    return;
  }
  const std::size_t index = row.label.empty() ? unlabelled_entry(row) : labelled_entry(row);
  FaqEntry& entry = result_.data.entries[index];
  Origin& origin = origins_[index];
  entry.follow_up_only = entry.follow_up_only && row.follow_up_only;
  for (Wording& question : row.questions) {
    entry.questions.push_back(std::move(question.text));
    origin.questions.push_back(here(question.line));
  }
  if (row.metadata != entry.metadata)
    std::move(row.metadata.begin(), row.metadata.end(), std::back_inserter(entry.metadata));
  std::move(row.follow_ups.begin(), row.follow_ups.end(), std::back_inserter(entry.follow_ups));
  origin.follow_up_files.resize(entry.follow_ups.size(), files_.size() - 1);
}

std::size_t Builder::new_entry(const Row& row) {
  const LabelSource labelled =
      row.label_is_id || row.label_is_category ? LabelSource::local : LabelSource::given;
  result_.data.entries.push_back(
      {.label = row.label,
       .answer = row.answer,
       .label_source = row.label.empty() ? LabelSource::first_question : labelled,
       .follow_up_only = row.follow_up_only});
  origins_.push_back({here(row.line), here(row.line)});
  return origins_.size() - 1;
}

std::size_t Builder::unlabelled_entry(const Row& row) {
  const auto [found, is_new] = by_answer_.try_emplace(row.answer, origins_.size());
  return is_new ? new_entry(row) : found->second;
}

std::size_t Builder::labelled_entry(const Row& row) {
  const auto [latest, new_label] = latest_by_label_.try_emplace(
      row.label_is_id ? id_key(files_.size() - 1, row.label) : label_key(row.label));
  std::size_t& index = latest->second;
  if (row.answer.empty()) return new_label ? index = new_entry(row) : index;

  const auto [exact, new_answer] =
      by_label_and_answer_.try_emplace(joined_key(row.label, row.answer));
  if (!new_answer) return index = exact->second;
  if (new_label) {
    index = new_entry(row);
  } else if (std::string& answer = result_.data.entries[index].answer; answer.empty()) {
    answer = row.answer;
    origins_[index].answer = here(row.line);
  } else {
    warn(row.line, fmt::format("'{}' has another answer at {}, so this is an entry of its own",
                               excerpt(row.label), describe(origins_[index].answer)));
    index = new_entry(row);
  }
  return exact->second = index;
}

void Builder::report_near_twins() {
  const std::vector<FaqEntry>& entries = result_.data.entries;
  const auto name = [&](std::size_t i) -> const std::string& {
    return entries[i].label.empty() ? entries[i].answer : entries[i].label;
  };
  Index firsts(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::size_t first = firsts.try_emplace(spelling_key(name(i)), i).first->second;
    if (name(first) == name(i)) continue;
    warn_at(origins_[i].entry,
            fmt::format("'{}' is spelled almost like '{}' at {}, but is an entry of its own",
                        excerpt(name(i)), excerpt(name(first)), describe(origins_[first].entry)));
  }
}

void Builder::make_labels_unique() {
  Index uses{{std::string(kOutOfScope), 1}};
  uses.reserve(origins_.size());
  // Labels that the files give are reserved before any is made up.
  std::vector<FaqEntry*> unnamed;
  for (FaqEntry& entry : result_.data.entries) {
    if (entry.label.empty() || !uses.emplace(entry.label, 1).second) unnamed.push_back(&entry);
  }
  for (FaqEntry* entry : unnamed) {
    if (entry->label.empty())
      entry->label = entry->questions.empty() ? excerpt(entry->answer) : entry->questions.front();
    if (uses.emplace(entry->label, 1).second) continue;
    const std::string base = entry->label;
    do {
      entry->label = fmt::format("{} ({})", base, ++uses[base]);
    } while (!uses.emplace(entry->label, 1).second);
  }
}

void Builder::link_follow_ups() {
  std::vector<FaqEntry>& entries = result_.data.entries;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::unordered_set<std::string> missing;
    for (std::size_t k = 0; k < entries[i].follow_ups.size(); ++k) {
      FollowUp& follow_up = entries[i].follow_ups[k];
      const std::string id = std::exchange(follow_up.label, {});
      const auto target = latest_by_label_.find(id_key(origins_[i].follow_up_files[k], id));
      if (target != latest_by_label_.end()) {
        follow_up.label = entries[target->second].label;
      } else if (!id.empty() && missing.insert(id).second) {
        warn_at(origins_[i].entry, fmt::format("the prompt '{}' leads to the unknown id {}",
                                               excerpt(follow_up.text), excerpt(id)));
      }
    }
  }
}

void Builder::report_shared_questions() {
  struct Use {
    std::string_view label;
    Place place;
    const void* last_list;  // A repeat within one list is not reported.
  };
  std::unordered_map<std::string, Use> first_uses;
  first_uses.reserve(rows_);
  const auto check = [&](std::string_view label, const std::vector<std::string>& questions,
                         const std::vector<Place>& places) {
    for (std::size_t i = 0; i < questions.size(); ++i) {
      Use& first =
          first_uses.try_emplace(ascii_lower(questions[i]), Use{label, places[i], &questions})
              .first->second;
      if (std::exchange(first.last_list, &questions) == &questions) continue;
      warn_at(places[i],
              fmt::format("'{}' is listed with two answers: under '{}' here, and under '{}' at {}",
                          excerpt(questions[i]), excerpt(label), excerpt(first.label),
                          describe(first.place)));
    }
  };
  for (std::size_t i = 0; i < origins_.size(); ++i)
    check(result_.data.entries[i].label, result_.data.entries[i].questions, origins_[i].questions);
  check(kOutOfScope, result_.data.out_of_scope, out_of_scope_places_);
}

void Builder::report_incomplete_entries() {
  const std::vector<FaqEntry>& entries = result_.data.entries;
  const auto summarise = [&](std::string_view what, const auto& lacks) {
    constexpr std::size_t kNamed = 5;
    std::size_t count = 0;
    std::string names;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!lacks(entries[i]) || ++count > kNamed) continue;
      names += fmt::format("{}'{}' ({})", count > 1 ? ", " : "", excerpt(entries[i].label),
                           describe(origins_[i].entry));
    }
    if (count == 0) return;
    result_.warnings.push_back(repair_utf8(
        fmt::format("{} {} no {}: {}{}", count, count == 1 ? "entry has" : "entries have", what,
                    names, count > kNamed ? ", ..." : "")));
  };
  const auto has_no_answer = [](const FaqEntry& entry) { return entry.answer.empty(); };
  summarise("questions", [](const FaqEntry& entry) { return entry.questions.empty(); });
  if (!std::all_of(entries.begin(), entries.end(), has_no_answer))
    summarise("answer", has_no_answer);
}

FaqImport Builder::finish() && {
  report_near_twins();
  make_labels_unique();
  link_follow_ups();
  for (FaqEntry& entry : result_.data.entries) {
    drop_repeats(entry.metadata);
    drop_repeats(entry.follow_ups);
  }
  report_shared_questions();
  report_incomplete_entries();
  return std::move(result_);
}

}  // namespace askwell::faq_import
