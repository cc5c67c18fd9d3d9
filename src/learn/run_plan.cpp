#include "learn/run_plan.hpp"

#include <map>

#include "askwell/eval/reading_parts.hpp"
#include "askwell/support/hash.hpp"
#include "askwell/support/random.hpp"
#include "learn/withheld.hpp"

namespace askwell::learn {
namespace {

constexpr std::size_t kPassagesPerHeldOut = 5;
/// Past this many questions, dev gains less from more than training loses.
constexpr std::size_t kEnoughDev = 400;

std::vector<std::uint64_t> passage_keys(const ReadingSet& data) {
  std::vector<std::uint64_t> keys(data.passages.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = hash_bytes(data.passages[i]);
  return keys;
}

/// The exchanges about the passages that `keep` accepts.
template <class Keep>
ReadingSet about(const ReadingSet& data, const Keep& keep) {
  std::vector<bool> kept(data.passages.size());
  std::transform(data.passages.begin(), data.passages.end(), kept.begin(), keep);
  return select_exchanges(data,
                          [&](Exchange exchange) { return kept.at(exchange.front().passage); });
}

ReadingSet without(const ReadingSet& data, const Withheld& withheld) {
  return about(data, [&](const std::string& passage) { return !withheld.covers(passage); });
}

/// One question that cannot be trained on must not stop all learning.
ReadingSet usable(const ReadingSet& data, const Tokenizer& tokenizer) {
  const auto readable = [&](const std::string& text) { return !tokenizer.encode(text).empty(); };
  const auto placed = [](const LabelledQuestion& question) {
    return question.references.empty() || !question.places.empty();
  };
  return select_exchanges(about(data, readable), [&](Exchange exchange) {
    return std::ranges::all_of(exchange, readable, &LabelledQuestion::text) &&
           std::ranges::any_of(exchange, placed);
  });
}

/// Takes whole passages, and only those that no kept version was trained on.
void hold_out_more(const ReadingSet& answers, const Keys& trained_on, Keys& held_out) {
  std::map<std::uint64_t, std::size_t> passages;  // Their hashes order them at random.
  const std::vector<std::uint64_t> keys = passage_keys(answers);
  for (const LabelledQuestion& question : answers.questions) ++passages[keys.at(question.passage)];
  std::size_t held = 0;
  std::size_t questions = 0;
  for (const auto& [key, count] : passages) {
    held += held_out.count(key);
    questions += held_out.count(key) * count;
  }
  const std::size_t wanted =
      passages.size() < 2 ? 0 : std::max<std::size_t>(passages.size() / kPassagesPerHeldOut, 1);
  for (const auto& [key, count] : passages) {
    if (held >= wanted || questions >= kEnoughDev) return;
    if (trained_on.contains(key) || !held_out.insert(key).second) continue;
    ++held;
    questions += count;
  }
}

/// Lone questions and dialogues go apart, as only the first may be given a made-up history.
void add_by_kind(const ReadingSet& answers, std::vector<ReadingSet>& sets) {
  for (const bool dialogues : {false, true}) {
    ReadingSet part = select_exchanges(
        answers, [&](Exchange exchange) { return (exchange.size() > 1) == dialogues; });
    part.format = dialogues ? ReadingFormat::quac : ReadingFormat::squad;
    if (!part.questions.empty()) sets.push_back(std::move(part));
  }
}

std::size_t questions_in(std::span<const ReadingSet> sets) {
  std::size_t count = 0;
  for (const ReadingSet& set : sets) count += set.questions.size();
  return count;
}

/// About `count` questions, drawn from each set by its size.
std::vector<ReadingSet> sample(std::span<const ReadingSet> sets, std::size_t count,
                               std::uint64_t seed = 0) {
  const std::size_t total = std::max<std::size_t>(questions_in(sets), 1);
  Random random(seed, 0);
  std::vector<ReadingSet> parts;
  for (const ReadingSet& set : sets) {
    std::size_t left = 0;
    for_each_exchange(set, [&](Exchange) { ++left; });
    if (left == 0) continue;
    std::size_t wanted = (left * count + total - 1) / total;
    parts.push_back(select_exchanges(set, [&](Exchange) {
      const bool taken = random.below(left--) < wanted;
      wanted -= taken ? 1 : 0;
      return taken;
    }));
  }
  return parts;
}

/// Adds about `count` of `older` to what the plan trains on.
void add_replay(std::span<const ReadingSet> older, std::size_t count, std::uint64_t seed,
                const Tokenizer& tokenizer, RunPlan& plan) {
  if (count == 0) return;
  // Training tokenizes all that it is given, so it gets little more than it will draw.
  constexpr std::size_t kSpare = 4;
  const std::size_t first = plan.sets.size();
  for (const ReadingSet& set : sample(older, kSpare * count, seed)) {
    if (ReadingSet part = usable(set, tokenizer); !part.questions.empty())
      plan.sets.push_back(std::move(part));
  }
  const std::size_t sampled = std::max(questions_in(std::span(plan.sets).subspan(first)), count);
  plan.weights.resize(plan.sets.size(), static_cast<double>(count) / static_cast<double>(sampled));
}

}  // namespace

std::vector<std::uint64_t> answer_keys(const ReadingSet& answers) {
  const std::vector<std::uint64_t> passages = passage_keys(answers);
  std::vector<std::uint64_t> keys;
  keys.reserve(answers.questions.size());
  for (const LabelledQuestion& question : answers.questions) {
    keys.push_back(hash_bytes(fmt::format("{} {} {} {}", question.given.start, question.given.end,
                                          question.id, question.text),
                              passages.at(question.passage)));
  }
  return keys;
}

std::vector<ReadingSet> dev_of(const LearningData& data, const Keys& held_out) {
  std::vector<ReadingSet> sets = data.dev;
  if (sets.empty()) {
    const auto is_held = [&](const std::string& text) {
      return held_out.contains(hash_bytes(text));
    };
    add_by_kind(about(data.answers, is_held), sets);
  }
  const Withheld test(data.test);
  for (ReadingSet& set : sets) set = without(set, test);
  std::erase_if(sets, [](const ReadingSet& set) { return set.questions.empty(); });
  return sets;
}

RunPlan plan_run(const LearningData& data, const VersionLog& log, const Tokenizer& tokenizer,
                 double replay) {
  RunPlan plan;
  Withheld withheld(data.test);
  ReadingSet answers = usable(without(data.answers, withheld), tokenizer);
  if (data.dev.empty()) hold_out_more(answers, log.trained_on, plan.held_out = log.held_out);
  plan.dev = dev_of({answers, {}, data.dev, data.test}, plan.held_out);
  if (plan.dev.empty()) {
    fail(
        ErrorCode::invalid_argument,
        "a new model cannot be judged: give a dev set that differs from test, or answers about two "
        "passages or more");
  }
  plan.calibration = sample(plan.dev, kEnoughDev);
  withheld.add(plan.dev);

  answers = without(answers, withheld);
  const std::vector<std::uint64_t> keys = answer_keys(answers);
  const Keys learnt = log.learnt();
  const auto is_new = [&](Exchange exchange) {
    const auto own = std::span(keys).subspan(
        static_cast<std::size_t>(exchange.data() - answers.questions.data()), exchange.size());
    return !std::ranges::all_of(own, [&](std::uint64_t key) { return learnt.contains(key); });
  };
  const ReadingSet fresh = select_exchanges(answers, is_new);
  for (const std::uint64_t key : answer_keys(fresh)) plan.new_answers.insert(key);
  add_by_kind(fresh, plan.sets);
  plan.weights.assign(plan.sets.size(), 1);

  std::vector<ReadingSet> older;
  add_by_kind(select_exchanges(answers, std::not_fn(is_new)), older);
  for (const ReadingSet& set : data.older) older.push_back(without(set, withheld));
  add_replay(older, static_cast<std::size_t>(replay * static_cast<double>(fresh.questions.size())),
             log.versions.size(), tokenizer, plan);
  for (const ReadingSet& set : plan.sets) {
    for (const std::uint64_t key : passage_keys(set)) plan.passages.insert(key);
  }
  return plan;
}

}  // namespace askwell::learn
