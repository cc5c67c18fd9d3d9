#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>

#include "askwell/eval/reading_set.hpp"

namespace askwell {

/// The turns of one dialogue, or one question that stands alone.
using Exchange = std::span<const LabelledQuestion>;

template <class Visit>
void for_each_exchange(const ReadingSet& data, const Visit& visit) {
  for (std::size_t first = 0, end = 0; first < data.questions.size(); first = end) {
    while (++end < data.questions.size() && data.questions[end].turn != 0) {
    }
    visit(Exchange(data.questions).subspan(first, end - first));
  }
}

/// The exchanges that `keep` accepts, with only their passages.
template <class Keep>
ReadingSet select_exchanges(const ReadingSet& data, const Keep& keep) {
  ReadingSet part{.passages = {}, .questions = {}, .format = data.format, .name = data.name};
  std::unordered_map<std::size_t, std::size_t> new_index;
  for_each_exchange(data, [&](Exchange exchange) {
    if (!keep(exchange)) return;
    for (const LabelledQuestion& question : exchange) {
      const std::size_t old = question.passage;
      const auto [place, is_new] = new_index.try_emplace(old, part.passages.size());
      part.questions.emplace_back(question).passage = place->second;
      if (!is_new) continue;
      part.passages.push_back(data.passages.at(old));
      if (!data.utterances.empty()) part.utterances.push_back(data.utterances.at(old));
      if (!data.titles.empty()) part.titles.push_back(data.titles.at(old));
      if (!data.backgrounds.empty()) part.backgrounds.push_back(data.backgrounds.at(old));
    }
  });
  return part;
}

}  // namespace askwell
