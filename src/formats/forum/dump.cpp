#include "formats/forum/dump.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <span>
#include <tuple>
#include <utility>

#include "askwell/support/files.hpp"
#include "formats/file_names.hpp"
#include "formats/forum/site.hpp"
#include "formats/page_sections.hpp"
#include "formats/plain_text.hpp"

namespace askwell::stack_exchange {
namespace {

namespace fs = std::filesystem;

/// Deques grow without holding their contents twice.
class Matcher {
 public:
  void add(const Post& post) {
    if (!post.deleted.empty()) return;
    const Row row{post.offset, static_cast<std::uint32_t>(post.size), post.score};
    if (post.type == Post::kQuestion) {
      sorted_ = sorted_ && (pairings_.empty() || pairings_.back().id < post.id);
      pairings_.push_back({post.id, post.accepted_answer, row});
    } else if (post.type == Post::kAnswer && !trim(post.body).empty()) {
      const Answer answer{post.id, post.parent, row};
      if (!sorted_ || !offer(answer)) waiting_.push_back(answer);
    }
  }

  std::deque<Pairing> finish() && {
    if (!sorted_) sort();
    for (const Answer& answer : waiting_) offer(answer);
    return std::move(pairings_);
  }

 private:
  struct Answer {
    int id;
    int parent;
    Row row;
  };

  /// Returns whether its question is known. Of equal scores, the earlier row wins.
  bool offer(const Answer& answer) {
    const auto found =
        std::partition_point(pairings_.begin(), pairings_.end(),
                             [&](const Pairing& each) { return each.id < answer.parent; });
    if (found == pairings_.end() || found->id != answer.parent) return false;
    const bool accepted = answer.id == found->accepted_id;
    if (found->answer.size == 0 ||
        std::tie(accepted, answer.row.score, found->answer.offset) >
            std::tie(found->accepted, found->answer.score, answer.row.offset)) {
      found->answer = answer.row;
      found->accepted = accepted;
    }
    return true;
  }

  /// Of two questions with one id, the first is kept.
  void sort() {
    std::sort(pairings_.begin(), pairings_.end(), [](const Pairing& a, const Pairing& b) {
      return std::tie(a.id, a.question.offset) < std::tie(b.id, b.question.offset);
    });
    const auto same = [](const Pairing& a, const Pairing& b) { return a.id == b.id; };
    pairings_.erase(std::unique(pairings_.begin(), pairings_.end(), same), pairings_.end());
  }

  std::deque<Pairing> pairings_;
  /// Answers that came before their question, as they do after two threads were merged.
  std::deque<Answer> waiting_;
  bool sorted_ = true;
};

}  // namespace

Dump::Dump(InputFile& input, ForumOptions options)
    : path_(input.path()),
      options_(std::move(options)),
      address_(site_address(options_.site, path_)),
      row_parser_(options_.limits, [this](Post& post) { fetched_ = std::move(post); }) {
  const bool copying = !input.seekable();
  open_rows(input);
  Matcher matcher;
  PostParser parser(options_.limits, [&](Post& post) { matcher.add(post); });
  for (std::size_t size = 0;;) {
    const std::string_view bytes = input.next();
    size += bytes.size();
    with_place([&] { return path_.string(); },
               [&] {
                 parser.feed(bytes);
                 if (!copying) return;
                 check_size("unpack it to a file first: it", size, options_.limits.max_file_bytes,
                            "max_file_bytes");
                 rows_->write(bytes);
               });
    if (bytes.empty()) break;
    report(input.share_read() / 2);
  }
  pairings_ = std::move(matcher).finish();
  if (!pairings_.empty()) read_back(0, parser.opening_size());
}

void Dump::open_rows(const InputFile& input) {
  if (input.seekable()) {
    rows_.emplace(path_, O_RDONLY);
    return;
  }
  const fs::path copy = path_from_environment("TMPDIR").value_or("/tmp") /
                        fmt::format("askwell-{:08x}.xml", std::random_device()());
  rows_.emplace(copy, O_RDWR | O_CREAT | O_EXCL);
  ::unlink(copy.c_str());  // It now lasts only as long as it is open.
}

void Dump::read_back(std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  if (!rows_->read_at(offset, std::as_writable_bytes(std::span(bytes))))
    fail_on_file("read", path_);
  try {
    row_parser_.feed(bytes);
  } catch (const Error&) {
    // These bytes parsed in the first pass.
    fail(ErrorCode::io, "{}: it changed while it was read", path_.string());
  }
}

Post Dump::fetch(const Row& row) {
  fetched_.reset();
  read_back(row.offset, row.size);
  if (!fetched_) fail(ErrorCode::io, "{}: it changed while it was read", path_.string());
  return *std::move(fetched_);
}

void Dump::report(double share) const {
  throw_if_cancelled(options_.cancellation);
  if (options_.progress)
    options_.progress("reading", static_cast<std::size_t>(share * kProgressSteps), kProgressSteps);
}

bool Dump::has_threads() const {
  return std::any_of(pairings_.begin(), pairings_.end(),
                     [](const Pairing& each) { return each.answer.size != 0; });
}

void Dump::for_each_question(const std::function<void(const Pairing&)>& visit) const {
  const auto total = static_cast<double>(pairings_.size());
  double done = 0;
  for (const Pairing& pairing : pairings_) {
    visit(pairing);
    report(0.5 + ++done / total / 2);
  }
}

std::vector<SkippedFile> Dump::for_each_thread(const ThreadSink& sink) {
  std::vector<SkippedFile> skipped;
  for_each_question([&](const Pairing& pairing) {
    if (pairing.answer.size == 0) return;
    const Post question = fetch(pairing.question);
    const Post answer = fetch(pairing.answer);
    ForumThread found;
    try {
      found = thread(question, answer, text_of(answer));
      if (found.text.empty()) fail(ErrorCode::unsupported, "the answer holds no text");
    } catch (const Error& error) {
      return skipped.push_back({source_of(pairing.id), error.what()});
    }
    sink(std::move(found));
  });
  return skipped;
}

std::string Dump::text_of(const Post& post) const {
  return with_place([&] { return fmt::format("the body of post {}", post.id); },
                    [&] { return html_text(post.body, options_.limits); });
}

ForumThread Dump::thread(const Post& question, const Post& answer, std::string text) const {
  const std::vector<std::string_view> tags = split_at(question.tags, "<>|");
  const bool named = !answer.owner_name.empty() || answer.owner_id.empty();
  return {
      .id = question.id,
      .title = single_spaced(question.title),
      .background = text_of(question),
      .tags = {tags.begin(), tags.end()},
      .text = std::move(text),
      .link = fmt::format("{}/a/{}", address_, answer.id),
      .author = named ? answer.owner_name : fmt::format("{}/users/{}", address_, answer.owner_id),
      .licence = std::string(answer.licence.empty() ? licence_on(answer.created) : answer.licence),
      .score = answer.score,
      .accepted = answer.id == question.accepted_answer};
}

std::string Dump::source_of(int question_id) const {
  return fmt::format("{}#{}", source_name(path_), question_id);
}

}  // namespace askwell::stack_exchange

namespace askwell {

std::vector<SkippedFile> read_forum(const std::filesystem::path& dump, const ThreadSink& sink,
                                    const ForumOptions& options) {
  InputFile input(dump);
  return stack_exchange::Dump(input, options).for_each_thread(sink);
}

}  // namespace askwell
