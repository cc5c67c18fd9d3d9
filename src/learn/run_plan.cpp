#include "learn/run_plan.hpp"

#include <map>

#include "askwell/eval/reading_parts.hpp"
#include "askwell/support/hash.hpp"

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

/// The exchanges about passages that are in `passages`, or that are not.
ReadingSet about(const ReadingSet& data, const Keys& passages, bool inside) {
  const std::vector<std::uint64_t> keys = passage_keys(data);
  return select_exchanges(data, [&](Exchange exchange) {
    return passages.contains(keys.at(exchange.front().passage)) == inside;
  });
}

Keys passages_of(std::span<const ReadingSet> sets, Keys keys = {}) {
  for (const ReadingSet& set : sets) {
    for (const std::string& passage : set.passages) keys.insert(hash_bytes(passage));
  }
  return keys;
}

/// One question that the model cannot read must not stop all learning.
ReadingSet usable(const ReadingSet& data, const Tokenizer& tokenizer) {
  return select_exchanges(data, [&](Exchange exchange) {
    return std::ranges::none_of(exchange, [&](const LabelledQuestion& question) {
      return tokenizer.encode(question.text).empty();
    });
  });
}

/// Takes whole passages, and only those that no run has seen.
void hold_out_more(const ReadingSet& answers, const Keys& tried, Keys& held_out) {
  struct Answered {
    std::size_t questions = 0;
    bool tried = false;
  };
  std::map<std::uint64_t, Answered> passages;  // Their hashes order them at random.
  const std::vector<std::uint64_t> of_passage = passage_keys(answers);
  const std::vector<std::uint64_t> of_answer = answer_keys(answers);
  for (std::size_t i = 0; i < of_answer.size(); ++i) {
    Answered& passage = passages[of_passage.at(answers.questions[i].passage)];
    ++passage.questions;
    passage.tried = passage.tried || tried.contains(of_answer[i]);
  }
  std::size_t held = 0;
  std::size_t questions = 0;
  for (const auto& [key, passage] : passages) {
    held += held_out.count(key);
    questions += held_out.count(key) * passage.questions;
  }
  const std::size_t wanted =
      passages.size() < 2 ? 0 : std::max<std::size_t>(passages.size() / kPassagesPerHeldOut, 1);
  for (const auto& [key, passage] : passages) {
    if (held >= wanted || questions >= kEnoughDev) return;
    if (passage.tried || !held_out.insert(key).second) continue;
    ++held;
    questions += passage.questions;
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

/// About `count` questions of the sets, evenly spread. `offset` moves the sample.
std::vector<ReadingSet> sample(std::span<const ReadingSet> sets, std::size_t count,
                               std::size_t offset = 0) {
  const std::size_t stride = std::max<std::size_t>(questions_in(sets) / count, 1);
  std::vector<ReadingSet> parts;
  for (const ReadingSet& set : sets) {
    std::size_t exchanges = 0;
    for_each_exchange(set, [&](Exchange) { ++exchanges; });
    if (exchanges == 0) continue;
    const std::size_t chosen = offset % std::min(stride, exchanges);
    std::size_t at = 0;
    parts.push_back(select_exchanges(set, [&](Exchange) { return at++ % stride == chosen; }));
  }
  return parts;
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
  if (!data.dev.empty()) return data.dev;
  std::vector<ReadingSet> sets;
  add_by_kind(about(data.answers, held_out, true), sets);
  return sets;
}

RunPlan plan_run(const LearningData& data, const VersionLog& log, const Tokenizer& tokenizer,
                 double replay) {
  RunPlan plan;
  plan.held_out = log.held_out;
  const Keys reserved = passages_of(data.test, passages_of(data.dev));
  ReadingSet answers = usable(about(data.answers, reserved, false), tokenizer);
  if (data.dev.empty()) hold_out_more(answers, log.tried(), plan.held_out);
  plan.dev = dev_of({answers, {}, data.dev}, plan.held_out);
  if (questions_in(plan.dev) == 0) {
    fail(ErrorCode::invalid_argument,
         "a new model cannot be judged: give a dev set, or answers about two passages or more");
  }
  plan.calibration = sample(plan.dev, kEnoughDev);

  const Keys excluded = passages_of(plan.dev, reserved);
  answers = about(answers, excluded, false);
  const std::vector<std::uint64_t> keys = answer_keys(answers);
  const Keys learnt = log.learnt();
  const auto is_new = [&](Exchange exchange) {
    const auto own = std::span(keys).subspan(
        static_cast<std::size_t>(exchange.data() - answers.questions.data()), exchange.size());
    return !std::ranges::all_of(own, [&](std::uint64_t key) { return learnt.contains(key); });
  };
  add_by_kind(select_exchanges(answers, is_new), plan.sets);
  plan.new_answers = questions_in(plan.sets);
  plan.weights.assign(plan.sets.size(), 1);

  const auto replayed = static_cast<std::size_t>(replay * static_cast<double>(plan.new_answers));
  if (replayed == 0) return plan;
  std::vector<ReadingSet> older;
  add_by_kind(select_exchanges(answers, std::not_fn(is_new)), older);
  for (const ReadingSet& set : data.older) older.push_back(about(set, excluded, false));
  // Training tokenizes all that it is given, so it gets little more than it will draw.
  constexpr std::size_t kSpare = 4;
  older = sample(older, kSpare * replayed, log.versions.size());
  if (older.empty()) return plan;
  const double share = static_cast<double>(replayed) / static_cast<double>(questions_in(older));
  plan.weights.resize(plan.sets.size() + older.size(), std::min(share, 1.0));
  std::ranges::move(older, std::back_inserter(plan.sets));
  return plan;
}

}  // namespace askwell::learn
