#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "askwell/formats/forum.hpp"
#include "formats/forum/posts.hpp"
#include "formats/input_file.hpp"
#include "support/descriptor.hpp"

namespace askwell::stack_exchange {

/// Where a row is in the file. Its size is 0 if there is none.
struct Row {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  int score = 0;
};

/// All that is held of a question, since its answer may come gigabytes later.
struct Pairing {
  int id = 0;
  int accepted_id = 0;
  Row question{};
  Row answer{};
  bool accepted = false;
};

/// A dump whose questions are paired with their answers, and whose rows are fetched when wanted.
class Dump {
 public:
  /// Reads and checks the whole file. That is the first half of the progress.
  Dump(InputFile& input, ForumOptions options);

  [[nodiscard]] bool has_threads() const;
  /// By rising id.
  void for_each_question(const std::function<void(const Pairing&)>& visit) const;
  std::vector<SkippedFile> for_each_thread(const ThreadSink& sink);

  Post fetch(const Row& row);
  /// Throws if the body is nested too deep.
  [[nodiscard]] std::string text_of(const Post& post) const;
  [[nodiscard]] ForumThread thread(const Post& question, const Post& answer,
                                   std::string text) const;
  /// What a citation calls the thread.
  [[nodiscard]] std::string source_of(int question_id) const;

 private:
  void open_rows(const InputFile& input);
  void read_back(std::uint64_t offset, std::size_t size);
  void report(double share) const;

  std::filesystem::path path_;
  ForumOptions options_;
  std::string address_;
  std::optional<Descriptor> rows_;
  std::deque<Pairing> pairings_;
  std::optional<Post> fetched_;
  PostParser row_parser_;
};

/// Progress counts to this, as the two passes have no common unit.
inline constexpr std::size_t kProgressSteps = 1'000'000;

}  // namespace askwell::stack_exchange
