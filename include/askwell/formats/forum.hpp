#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "askwell/formats/sources.hpp"

namespace askwell {

struct ForumOptions {
  /// `max_passage_bytes` bounds a row. `max_file_bytes` bounds only a dump that is gzipped or comes
  /// through a pipe, which is copied to the temporary folder.
  Limits limits{};
  /// For links, such as "coffee.stackexchange.com". Default: from the dump's path.
  std::string site{};
  Progress progress{};
  const Cancellation* cancellation = nullptr;
};

/// A question of a Stack Exchange site with its accepted answer, else its best.
struct ForumThread {
  int id = 0;  ///< The question's, as are the next three.
  std::string title{};
  std::string background{};
  std::vector<std::string> tags{};
  std::string text{};  ///< The answer's, as are the rest.
  std::string link{};
  std::string author{};
  std::string licence{};
  int score = 0;
  bool accepted = false;
};

using ThreadSink = std::function<void(ForumThread&&)>;

/// Hands `sink` the answered questions of a Posts.xml of any size, by rising id, once the whole
/// file has proved well formed. Returns those whose text could not be used, as "path#id".
std::vector<SkippedFile> read_forum(const std::filesystem::path& dump, const ThreadSink& sink,
                                    const ForumOptions& options = {});

/// The rules apply in this order, and a question counts under the first that removes it.
struct ForumSelection {
  std::size_t questions = 0;
  std::size_t no_accepted_answer = 0;
  std::size_t low_score = 0;             ///< The question's is not above 0.
  std::size_t several_questions = 0;     ///< More than one question mark in the title.
  std::size_t wrong_length = 0;          ///< The answer is not over 50 and under 250 words.
  std::size_t links_images_or_code = 0;  ///< In the answer.
  std::size_t kept = 0;
};

/// Hands `sink`, which may be empty, the threads that are fit for collecting dialogues.
ForumSelection select_threads(const std::filesystem::path& dump, const ThreadSink& sink = {},
                              const ForumOptions& options = {});

/// Writes those threads as JSON Lines that `read_sources` reads.
ForumSelection save_selected_threads(const std::filesystem::path& dump,
                                     const std::filesystem::path& out,
                                     const ForumOptions& options = {});

}  // namespace askwell
