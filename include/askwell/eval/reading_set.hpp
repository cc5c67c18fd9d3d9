#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "askwell/reader/acts.hpp"
#include "askwell/reader/conversation.hpp"
#include "askwell/text/transcript.hpp"

namespace askwell {

/// It decides the metrics. DoQA has QuAC's format.
enum class ReadingFormat { squad, quac, friendsqa };
inline constexpr Names<ReadingFormat, 3> kReadingFormatNames{"data format",
                                                             {"squad", "quac", "friendsqa"}};

struct LabelledQuestion {
  std::string id;
  std::string text;
  std::size_t passage = 0;              ///< An index into ReadingSet::passages.
  std::vector<std::string> references;  ///< Empty if the passage holds no answer.
  /// Where the references lie. One that is blank, or that the passage lacks, has no entry.
  std::vector<TextRange> places{};
  /// In a dialogue, this many questions just before it are its history.
  std::size_t turn = 0;
  /// What the asker was told, and so what later turns follow on. Empty for no answer.
  TextRange given{};
  std::optional<Affirmation> affirmation{};
  std::optional<Continuation> continuation{};
  /// In a transcript, the utterance of each reference.
  std::vector<std::size_t> utterances{};
  /// FriendsQA's kind of question, such as "who". Empty in other formats.
  std::string type{};
  /// The answer as the expert reworded it. Empty if it is the quotation.
  std::string wording{};
};

struct ReadingSet {
  std::vector<std::string> passages;
  std::vector<LabelledQuestion> questions;
  ReadingFormat format = ReadingFormat::squad;
  /// Empty, or those of each passage.
  std::vector<std::vector<Utterance>> utterances{};
  std::string name{};                 ///< For messages.
  std::vector<std::string> titles{};  ///< Empty, or that of each passage.
  /// Empty, or for each passage what the asker knew beforehand.
  std::vector<std::string> backgrounds{};

  /// The true turns before a question.
  [[nodiscard]] std::vector<Turn> history(std::size_t question) const {
    std::vector<Turn> turns;
    for (std::size_t i = question - questions.at(question).turn; i != question; ++i) {
      const LabelledQuestion& earlier = questions.at(i);
      const auto [start, end] = earlier.given;
      turns.push_back(
          {earlier.text, passages.at(earlier.passage).substr(start, end - start), start});
    }
    return turns;
  }
};

}  // namespace askwell
