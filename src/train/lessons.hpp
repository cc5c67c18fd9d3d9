#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "askwell/eval/reading_set.hpp"
#include "askwell/reader/inputs.hpp"
#include "askwell/support/random.hpp"
#include "train/network.hpp"

namespace askwell::train {

/// One forward pass: windows of like length, and what each should answer.
struct Pass {
  Batch batch;
  std::vector<ReaderTarget> targets;
};

/// A whole run's training examples, in order. Each follows from the seed and its number alone, so a
/// run can resume anywhere. An example is one window of a question.
class Lessons {
 public:
  /// `data` and `writer` must outlive this. `epochs` has an entry for each set.
  Lessons(std::span<const ReadingSet> data, std::span<const double> epochs,
          const InputWriter& writer, std::uint64_t seed);

  [[nodiscard]] std::size_t size() const { return order_.size(); }
  /// The questions that cannot be learnt, because their passage does not hold their answer's text.
  [[nodiscard]] std::size_t skipped() const { return skipped_; }
  /// The tokens that all but the longest few answers fit in.
  [[nodiscard]] std::size_t answer_tokens() const;

  /// Examples [first, last), sorted by length into passes of at most `rows` rows.
  [[nodiscard]] std::vector<Pass> passes(std::size_t first, std::size_t last,
                                         std::size_t rows) const;

 private:
  struct Item {
    std::size_t set;
    std::size_t question;
  };

  struct Example {
    const TokenizedPassage* passage;
    Prompt prompt;
    Window window{};
    std::vector<TokenRange> answers{};       ///< Empty for "no answer".
    const LabelledQuestion* acts = nullptr;  ///< Null if its acts do not describe this window.
  };

  [[nodiscard]] Example example(std::size_t index) const;
  [[nodiscard]] std::vector<Turn> history(const Item& item, Random& random) const;
  [[nodiscard]] const TokenizedPassage* wrong_passage(const Item& item, Random& random) const;
  void choose_window(Example& example, std::span<const TextRange> places, Random& random) const;

  std::span<const ReadingSet> data_;
  const InputWriter* writer_;
  std::uint64_t seed_;
  std::vector<std::vector<TokenizedPassage>> passages_;
  std::vector<Item> order_;
  std::size_t skipped_ = 0;
};

}  // namespace askwell::train
