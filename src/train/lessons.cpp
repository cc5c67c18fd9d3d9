#include "train/lessons.hpp"

#include <algorithm>
#include <cmath>

namespace askwell::train {
namespace {

/// Data sets ask only about the right passage, and a dialogue's first question nearly always has an
/// answer. Without wrong passages a model would learn to answer anything.
constexpr double kWrongPassageChance = 0.1;
/// People put unrelated questions one after another, which dialogue data never shows.
constexpr double kUnrelatedHistoryChance = 0.3;
constexpr std::size_t kLongestUnrelatedHistory = 5;
/// A window without the answer teaches less than one with it, so it is drawn less often.
constexpr double kOtherWindowChance = 0.25;

bool is_learnable(const LabelledQuestion& question) {
  return question.references.empty() || !question.places.empty();
}

}  // namespace

Lessons::Lessons(std::span<const ReadingSet> data, std::span<const double> epochs,
                 const InputWriter& writer, std::uint64_t seed)
    : data_(data), writer_(&writer), seed_(seed), passages_(data.size()) {
  // Every set is spread evenly over the run, whatever its size and epochs.
  std::vector<std::pair<double, Item>> timed;
  for (std::size_t set = 0; set < data.size(); ++set) {
    const ReadingSet& source = data[set];
    for (std::size_t i = 0; i < source.passages.size(); ++i) {
      const auto utterances =
          source.utterances.empty() ? std::span<const Utterance>() : source.utterances.at(i);
      passages_[set].push_back(
          with_place([&] { return fmt::format("{}: passage {}", source.name, i + 1); },
                     [&] { return writer.passage(source.passages[i], utterances); }));
    }
    std::vector<std::size_t> questions;
    for (std::size_t i = 0; i < source.questions.size(); ++i) {
      const LabelledQuestion& question = source.questions[i];
      // A bad question is found now, not an hour into the run.
      with_place(
          [&] { return fmt::format("{}: the question with id '{}'", source.name, question.id); },
          [&] { return writer.prompt(question.text, {}, passages_[set].at(question.passage)); });
      if (is_learnable(question)) questions.push_back(i);
    }
    skipped_ += source.questions.size() - questions.size();
    if (questions.empty())
      fail(ErrorCode::bad_file, "{}: no answer's text is found in its passage", source.name);
    Random random(seed, 2 + set);
    const double count = std::ceil(epochs[set] * static_cast<double>(questions.size()));
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
      if (i % questions.size() == 0) random.shuffle(questions);
      timed.push_back({(static_cast<double>(i) + random.unit()) / count,
                       {set, questions[i % questions.size()]}});
    }
  }
  std::ranges::stable_sort(timed, {}, &std::pair<double, Item>::first);
  for (const auto& [time, item] : timed) order_.push_back(item);
}

std::size_t Lessons::answer_tokens() const {
  std::vector<std::size_t> lengths{0};
  for (std::size_t set = 0; set < data_.size(); ++set) {
    for (const LabelledQuestion& question : data_[set].questions) {
      for (const TextRange& place : question.places) {
        const TokenRange tokens = passages_[set][question.passage].tokens_in(place);
        lengths.push_back(tokens.end - tokens.begin);
      }
    }
  }
  std::ranges::sort(lengths);
  return lengths[lengths.size() * 99 / 100];
}

std::vector<Turn> Lessons::history(const Item& item, Random& random) const {
  const ReadingSet& set = data_[item.set];
  const LabelledQuestion& asked = set.questions[item.question];
  if (set.format == ReadingFormat::quac || asked.turn != 0) return set.history(item.question);
  std::vector<Turn> turns;
  if (!random.chance(kUnrelatedHistoryChance)) return turns;
  // A passage's questions are neighbours. One about another passage stands for an unanswered turn.
  for (std::size_t left = 1 + random.below(kLongestUnrelatedHistory); left != 0; --left) {
    const std::size_t near = item.question + random.below(7) - 3;
    if (near >= set.questions.size() || near == item.question) continue;
    const LabelledQuestion& other = set.questions[near];
    turns.push_back({other.text});
    if (other.passage != asked.passage || other.places.empty()) continue;
    const auto [start, end] = other.places.front();
    turns.back().answer = set.passages[asked.passage].substr(start, end - start);
    turns.back().start = start;
  }
  return turns;
}

/// One from nearby in the file, where it is likeliest to be on the same subject. May be null.
const TokenizedPassage* Lessons::wrong_passage(const Item& item, Random& random) const {
  const LabelledQuestion& question = data_[item.set].questions[item.question];
  const std::vector<TokenizedPassage>& passages = passages_[item.set];
  if (question.turn != 0 || !random.chance(kWrongPassageChance)) return nullptr;
  const std::size_t step = 1 + random.below(4);
  const TokenizedPassage& other = passages[(question.passage + step) % passages.size()];
  const bool might_answer = other.text() == passages[question.passage].text() ||
                            std::ranges::any_of(question.references, [&](const std::string& text) {
                              return other.text().contains(text);
                            });
  return might_answer ? nullptr : &other;
}

void Lessons::choose_window(Example& example, std::span<const TextRange> places,
                            Random& random) const {
  std::vector<TokenRange> answers;
  for (const TextRange& place : places) {
    const TokenRange tokens = example.passage->tokens_in(place);
    if (tokens.begin != tokens.end) answers.push_back(tokens);
  }
  const auto starts_in = [](const Window& window, const TokenRange& answer) {
    return answer.begin >= window.begin && answer.begin < window.end;
  };
  const Windows windows = writer_->windows(example.prompt, *example.passage);
  std::vector<Window> with_answer;
  std::vector<Window> without;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Window window = windows[i];
    const auto judged = [&](const TokenRange& answer) {
      return answer.begin >= window.judged_begin && answer.begin < window.judged_end;
    };
    const auto touched = [&](const TokenRange& answer) {
      return answer.end > window.begin && answer.begin < window.end;
    };
    if (std::ranges::any_of(answers, judged)) with_answer.push_back(window);
    if (std::ranges::none_of(answers, touched)) without.push_back(window);
  }
  const bool answered =
      !with_answer.empty() && (without.empty() || !random.chance(kOtherWindowChance));
  const std::vector<Window>& choices = answered ? with_answer : without;
  example.window = choices[random.below(choices.size())];
  if (!answered && !answers.empty()) example.acts = nullptr;
  std::ranges::copy_if(answers, std::back_inserter(example.answers),
                       [&](const TokenRange& answer) { return starts_in(example.window, answer); });
}

Lessons::Example Lessons::example(std::size_t index) const {
  Random random(seed_, (std::uint64_t{1} << 32) + index);
  const Item& item = order_[index];
  const LabelledQuestion& question = data_[item.set].questions[item.question];
  const TokenizedPassage* wrong = wrong_passage(item, random);
  const TokenizedPassage& passage =
      wrong != nullptr ? *wrong : passages_[item.set][question.passage];
  Example example{&passage, writer_->prompt(question.text, history(item, random), passage)};
  if (wrong == nullptr) example.acts = &question;
  choose_window(example, wrong != nullptr ? std::span<const TextRange>() : question.places, random);
  return example;
}

std::vector<Pass> Lessons::passes(std::size_t first, std::size_t last, std::size_t rows) const {
  std::vector<Example> examples;
  for (std::size_t index = first; index < last; ++index) examples.push_back(example(index));
  const auto length = [&](const Example& example) {
    return writer_->length(example.prompt, example.window);
  };
  std::ranges::stable_sort(examples, {}, length);
  std::vector<Pass> passes;
  for (const Example& example : examples) {
    if (passes.empty() || passes.back().batch.rows().size() + length(example) > rows)
      passes.emplace_back();
    Pass& pass = passes.back();
    const InputRows input =
        writer_->write(example.prompt, *example.passage, example.window, pass.batch);
    ReaderTarget& target = pass.targets.emplace_back();
    for (const TokenRange& answer : example.answers)
      target.spans.push_back({input.row(answer.begin), input.row(answer.end - 1)});
    if (target.spans.empty()) target.spans.push_back({input.null_start, input.null_end});
    if (example.acts == nullptr) continue;
    target.affirmation = example.acts->affirmation;
    target.continuation = example.acts->continuation;
  }
  return passes;
}

}  // namespace askwell::train
