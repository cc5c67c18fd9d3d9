#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "askwell/reader/passage.hpp"
#include "askwell/reader/windows.hpp"

namespace askwell {

struct SpanLogits {
  float start;
  float end;
};

/// Passage tokens [begin, end), and by how much their logits beat "no answer".
struct TokenSpan {
  std::size_t begin;
  std::size_t end;
  float margin;

  bool operator==(const TokenSpan&) const = default;
};

/// Keeps the best spans offered to it, from any number of windows.
class BestSpans {
 public:
  explicit BestSpans(std::size_t count) : count_(count) {}

  void offer(const TokenSpan& span) {
    if (heap_.size() == count_) {
      if (!better(span, heap_.front())) return;
      std::pop_heap(heap_.begin(), heap_.end(), better);
      heap_.pop_back();
    }
    if (!leader_ || better(span, *leader_)) leader_ = span;
    heap_.push_back(span);
    std::push_heap(heap_.begin(), heap_.end(), better);
  }

  [[nodiscard]] const std::optional<TokenSpan>& leader() const { return leader_; }

  /// Best first. Leaves this empty.
  [[nodiscard]] std::vector<TokenSpan> take() {
    std::sort_heap(heap_.begin(), heap_.end(), better);
    leader_.reset();
    return std::exchange(heap_, {});
  }

 private:
  static bool better(const TokenSpan& a, const TokenSpan& b) {
    return std::tie(b.margin, a.begin, a.end) < std::tie(a.margin, b.begin, b.end);
  }

  std::size_t count_;
  std::vector<TokenSpan> heap_;
  std::optional<TokenSpan> leader_;
};

/// How many of the best spans `favour_consensus` weighs.
inline constexpr std::size_t kConsensusSpans = 32;

/// The ends of a long answer are uncertain, so the likeliest span may be a poor bet. This gives
/// each of `spans`, which come best first, the odds of all, weighted by their overlap with it: in
/// effect, its expected F1. Then it sorts them again.
inline void favour_consensus(std::vector<TokenSpan>& spans) {
  const std::size_t count = std::min(spans.size(), kConsensusSpans);
  std::array<float, kConsensusSpans> odds{};
  const float best = spans.front().margin;
  for (std::size_t i = 0; i < count; ++i)
    odds[i] = std::max(std::exp(spans[i].margin - best), 1e-30F);
  for (std::size_t i = 0; i < count; ++i) {
    TokenSpan& span = spans[i];
    float sum = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t begin = std::max(span.begin, spans[k].begin);
      const std::size_t shared = std::max(std::min(span.end, spans[k].end), begin) - begin;
      sum += odds[k] * 2 * static_cast<float>(shared) /
             static_cast<float>(span.end - span.begin + spans[k].end - spans[k].begin);
    }
    span.margin = best + std::log(sum);
  }
  std::ranges::stable_sort(spans, std::greater(), &TokenSpan::margin);
}

/// Turns a window's logits into spans of whole words. No span is offered by two windows.
class SpanDecoder {
 public:
  /// `logits` has an entry for each token of the window. One word may exceed `max_tokens`.
  void decode(const TokenizedPassage& passage, const Window& window,
              std::span<const SpanLogits> logits, float no_answer_logit, std::size_t max_tokens,
              BestSpans& best) {
    gather_words(passage.tokens(), window, logits);
    for (auto first = words_.begin(); first != words_.end(); ++first) {
      if (first->begin < window.judged_begin || first->begin >= window.judged_end) continue;
      const std::uint32_t part = passage.part(first->begin);
      if (part == TokenizedPassage::kNoPart) continue;
      for (auto last = first; last != words_.end() && passage.part(last->begin) == part; ++last) {
        if (last != first && last->end - first->begin > max_tokens) break;
        best.offer(
            {first->begin, last->end, first->logits.start + last->logits.end - no_answer_logit});
      }
    }
  }

 private:
  struct ScoredWord {
    std::size_t begin;
    std::size_t end;
    SpanLogits logits;
  };

  /// A model may point inside a word, so a word takes the best logits of its pieces.
  void gather_words(std::span<const Token> passage, const Window& window,
                    std::span<const SpanLogits> logits) {
    words_.clear();
    for (std::size_t token = window.begin; token < window.end; ++token) {
      const SpanLogits& own = logits[token - window.begin];
      if (!passage[token].continues_word) {
        words_.push_back({token, token + 1, own});
      } else if (!words_.empty()) {
        ScoredWord& word = words_.back();
        word.end = token + 1;
        word.logits = {std::max(word.logits.start, own.start), std::max(word.logits.end, own.end)};
      }
    }
    if (words_.empty()) return;
    std::size_t& end = words_.back().end;
    while (end < passage.size() && passage[end].continues_word) ++end;
  }

  std::vector<ScoredWord> words_;
};

}  // namespace askwell
