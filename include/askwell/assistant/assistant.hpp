#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/faq/faq.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/search/index.hpp"

namespace askwell {

/// One text to talk about, in the place of an index.
struct FixedPassage {
  std::string source;
  std::string text;
  std::vector<Utterance> utterances{};
};

/// What an assistant answers from: at least one of these, and not both an index and a passage.
struct Knowledge {
  std::optional<Index> index{};
  std::optional<FaqModel> faq{};
  std::shared_ptr<const FixedPassage> passage{};
  std::shared_ptr<const Model> reader{};  ///< Default: kDefaultReader, if there is text to read.
};

struct AssistantOptions {
  /// Its session and limits serve every part, and its threshold is the score that a quote needs.
  ReaderOptions reader{};
  std::size_t passages = 3;  ///< The most that are read for a question, beside the current one.
};

struct Quote {
  std::string text;
  float score = 0;  ///< Weighs the span and the relevance of its passage, on one scale for all.
  Citation citation;
  /// The rest of its sentence.
  std::string before{};
  std::string after{};
};

enum class ReplyKind { none, quote, faq };
inline constexpr Names<ReplyKind, 3> kReplyKindNames{"kind of reply", {"none", "quote", "faq"}};

struct Reply {
  ReplyKind kind = ReplyKind::none;
  std::string text{};  ///< The quotation or the stored answer. Empty for no answer.
  float score = 0;     ///< With no answer, that of the best candidate.
  std::optional<Affirmation> affirmation{};
  std::optional<Continuation> continuation{};
  /// Best first, also with no answer. Empty if nothing was read.
  std::vector<Quote> candidates{};
  /// What the index holds nearest to the question. Empty if it was not searched.
  std::vector<Hit> nearest{};
  /// If there is a FAQ, whether or not it answered.
  std::optional<FaqAnswer> faq{};
  bool question_shortened = false;
};

/// What an assistant with only this passage would reply. Adds the turn to the conversation.
[[nodiscard]] Reply ask_passage(Reader& reader, Conversation& conversation,
                                std::string_view question, const FixedPassage& passage,
                                const Cancellation* cancellation = nullptr);

/// Answers from a FAQ if that is confident, else with a quote from the best passages, else not at
/// all. One thread uses it at a time.
class Assistant {
 public:
  explicit Assistant(Knowledge knowledge, const AssistantOptions& options = {});

  /// Adds the turn to the conversation. `filter` narrows the index, not the FAQ.
  [[nodiscard]] Reply ask(Conversation& conversation, std::string_view question,
                          const Filter& filter = {}, const Cancellation* cancellation = nullptr);
  [[nodiscard]] Reply ask(std::string_view question) {
    Conversation fresh;
    return ask(fresh, question);
  }

  /// Each question stands alone. Those about a fixed passage are read together.
  [[nodiscard]] std::vector<Reply> ask(std::span<const std::string_view> questions,
                                       const Filter& filter = {},
                                       const Cancellation* cancellation = nullptr);

  /// Each is null if there is nothing for it to work on.
  [[nodiscard]] Reader* reader() { return reader_ ? &*reader_ : nullptr; }
  [[nodiscard]] Searcher* searcher() { return searcher_ ? &*searcher_ : nullptr; }

 private:
  AssistantOptions options_;
  std::shared_ptr<const FixedPassage> passage_;
  std::optional<Faq> faq_;
  std::optional<Searcher> searcher_;
  std::optional<Reader> reader_;
};

}  // namespace askwell
