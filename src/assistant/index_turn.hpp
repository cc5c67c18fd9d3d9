#pragma once

#include <span>
#include <vector>

#include "askwell/assistant/assistant.hpp"

namespace askwell::assistant {

/// One turn of a conversation over an index: whether to stay with the current source, which
/// passages to read, and which of their spans to give.
class IndexTurn {
 public:
  IndexTurn(Searcher& searcher, Reader& reader, std::size_t passages, const Filter& filter,
            const Cancellation* cancellation)
      : searcher_(searcher),
        reader_(reader),
        passages_(passages),
        filter_(filter),
        cancellation_(cancellation) {}

  /// `turn` holds the question, and gets the answer and what the conversation is now about.
  Reply answer(std::span<const Turn> history, Turn& turn);

 private:
  /// A passage, and what its relevance adds to the log-odds of its spans.
  struct Candidate {
    SourcePassage passage;
    float prior = 0;
    std::span<const Turn> history{};
    Answer answer{};

    [[nodiscard]] float score(const Span& span) const;
  };

  [[nodiscard]] std::optional<std::size_t> current_passage(std::span<const Turn> history);
  [[nodiscard]] float odds_of_leaving(const SearchQuery& query, const Hit& best,
                                      std::size_t current);
  [[nodiscard]] std::size_t reconsider(const SearchQuery& query, std::span<const Turn> topic,
                                       std::size_t current);
  void read(std::vector<Candidate> candidates);
  void read_nearest(std::span<const Hit> hits);
  void read_current_source(const SearchQuery& query, std::span<const Turn> history,
                           std::size_t current, float prior);
  [[nodiscard]] const Candidate* leader() const;
  [[nodiscard]] bool has_answer() const;
  void fill(Reply& reply, Turn& turn) const;

  Searcher& searcher_;
  Reader& reader_;
  std::size_t passages_;
  const Filter& filter_;
  const Cancellation* cancellation_;
  std::string_view question_;
  bool refers_back_ = false;
  std::vector<Candidate> read_;
};

}  // namespace askwell::assistant
