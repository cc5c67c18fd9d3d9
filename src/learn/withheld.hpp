#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "askwell/eval/reading_set.hpp"
#include "askwell/support/hash.hpp"
#include "askwell/text/utf8.hpp"

namespace askwell::learn {

/// The passages of dev or test. They are recognised in other text whatever its spacing and cuts.
class Withheld {
 public:
  Withheld() = default;
  explicit Withheld(std::span<const ReadingSet> sets) { add(sets); }

  void add(std::span<const ReadingSet> sets) {
    for (const ReadingSet& set : sets) {
      for (const std::string& passage : set.passages) {
        std::vector<std::uint64_t> runs = word_runs(passage);
        for (const std::uint64_t run : runs) starting_with_.try_emplace(run);
        starting_with_[runs.front()].push_back(std::move(runs));
      }
    }
  }

  /// Whether `text` is part of them, or holds one of them whole.
  [[nodiscard]] bool covers(std::string_view text) const {
    if (starting_with_.empty()) return false;
    const std::vector<std::uint64_t> runs = word_runs(text);
    bool all_known = true;
    for (std::span<const std::uint64_t> rest = runs; !rest.empty(); rest = rest.subspan(1)) {
      const auto found = starting_with_.find(rest.front());
      all_known = all_known && found != starting_with_.end();
      if (found == starting_with_.end()) continue;
      for (const std::vector<std::uint64_t>& passage : found->second) {
        if (passage.size() <= rest.size() &&
            std::ranges::equal(passage, rest.first(passage.size())))
          return true;
      }
    }
    return all_known;
  }

 private:
  /// A hash of each run of 8 words, or of all the words if there are fewer.
  static std::vector<std::uint64_t> word_runs(std::string_view text) {
    constexpr std::size_t kRun = 8;
    constexpr std::string_view kSpaces = " \t\r\n\f\v";
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    std::vector<std::uint64_t> words;
    for (std::size_t end = 0, start = 0;
         (start = text.find_first_not_of(kSpaces, end)) < text.size();) {
      end = text.find_first_of(kSpaces, start);
      words.push_back(hash_bytes(text.substr(start, end - start)));
    }
    const std::size_t length = std::min(kRun, words.size());
    std::vector<std::uint64_t> runs(words.size() - length + 1);
    for (std::size_t i = 0; i < runs.size(); ++i)
      runs[i] =
          hash_bytes({reinterpret_cast<const char*>(words.data() + i), length * sizeof words[0]});
    return runs;
  }

  /// Every run that they have, with the passages that it opens.
  std::unordered_map<std::uint64_t, std::vector<std::vector<std::uint64_t>>> starting_with_;
};

}  // namespace askwell::learn
