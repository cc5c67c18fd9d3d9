#include "askwell/formats/sources.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "askwell/search/index_builder.hpp"
#include "formats/file_names.hpp"
#include "formats/forum/dump.hpp"
#include "formats/plain_text.hpp"
#include "formats/sources/inputs.hpp"
#include "formats/sources/readers.hpp"

namespace askwell::sources {
namespace {

bool is_binary(std::string_view start, const std::string& encoding) {
  const bool wide = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  return start.starts_with("%PDF-") || (encoding.empty() && !wide && start.contains('\0'));
}

/// Whether the file's content is to blame, and not the machine or the caller.
bool is_fault_of_file(ErrorCode code) {
  return code == ErrorCode::invalid_text || code == ErrorCode::bad_file ||
         code == ErrorCode::unsupported || code == ErrorCode::limit_exceeded;
}

/// Some messages start with the path, which a reason stands beside.
std::string reason_of(const Error& error, const std::string& path) {
  const std::string_view message = error.what();
  for (const auto& [after, instead] : {std::pair{": ", ""}, {" is ", "it is "}}) {
    if (const std::string start = path + after; message.starts_with(start))
      return instead + repair_utf8(message.substr(start.size()));
  }
  return repair_utf8(message);
}

Document thread_document(std::string source, ForumThread&& thread) {
  Document document =
      text_document(std::move(source), std::move(thread.text), std::move(thread.title));
  document.background = std::move(thread.background);
  Metadata& metadata = document.metadata;
  metadata.emplace_back("link", std::move(thread.link));
  if (!thread.author.empty()) metadata.emplace_back("author", std::move(thread.author));
  metadata.emplace_back("licence", std::move(thread.licence));
  for (std::string& tag : thread.tags) metadata.emplace_back("tag", std::move(tag));
  metadata.emplace_back("score", std::to_string(thread.score));
  metadata.emplace_back("accepted", thread.accepted ? "true" : "false");
  return document;
}

/// Each file is checked whole and only then delivered. So the sink gets nothing of a file that is
/// skipped, and what it throws meets no handler.
class SourceReader {
 public:
  SourceReader(const DocumentSink& sink, const SourceOptions& options)
      : sink_(sink), options_(options), limits_(options.input.limits) {}

  std::vector<SkippedFile> read(const std::vector<Input>& inputs) && {
    for (const Input& input : inputs) total_ += input.size;
    for (const Input& input : inputs) {
      size_ = input.size;
      report(0);
      if (const Delivery delivery = check_or_skip(input)) delivery();
      report(1);
      done_ += size_;
    }
    return std::move(skipped_);
  }

 private:
  using Delivery = std::function<void()>;

  Delivery check_or_skip(const Input& input) {
    const std::string source = source_name(input.path);
    std::string reason = input.unusable;
    try {
      if (reason.empty()) return check(input, source);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::cancelled) throw;
      reason = reason_of(error, input.path.string());
      if (input.named || !is_fault_of_file(error.code()))
        fail(error.code(), "{}: {}", source, reason);
    }
    skipped_.push_back({source, std::move(reason)});
    return {};
  }

  Delivery check(const Input& input, const std::string& source) {
    InputFile file(input.path);
    if (stack_exchange::is_posts_file(file.peek())) return check_dump(file);
    if (input.kind == Kind::xml && !input.named)
      fail(ErrorCode::unsupported, "it is XML, but not the Posts.xml of a Stack Exchange dump");
    if (is_binary(file.peek(), options_.input.encoding))
      fail(ErrorCode::unsupported, "it is binary, or is UTF-16 whose encoding must be named");
    std::string text =
        decode_text(file.rest(limits_.max_file_bytes, "max_file_bytes"), options_.input.encoding);
    if (trim_spaces(text).empty()) fail(ErrorCode::unsupported, "it is empty");
    if (input.kind == Kind::json_lines || (input.kind == Kind::json && holds_records(text)))
      return check_records(std::move(text), source);
    if (input.kind == Kind::json) return deliver_later(read_data_set(text, source, limits_));
    Document page = read_page(input.kind, std::move(text));
    page.source = source;
    if (page.title.empty())
      page.title = single_spaced(repair_utf8(unpacked_name(input.path).stem().string()), " _-");
    std::vector<Document> documents;
    if (!page.sections.empty()) documents.push_back(std::move(page));
    return deliver_later(std::move(documents));
  }

  [[nodiscard]] Document read_page(Kind kind, std::string text) const {
    if (kind == Kind::markdown) return read_markdown(text, limits_);
    if (kind == Kind::html) return read_html(std::move(text), limits_);
    Document document;
    const Origin whole{.end = text.size()};
    document.sections.push_back({.text = std::move(text), .origins = {whole}});
    return document;
  }

  Delivery deliver_later(std::vector<Document> documents) {
    if (documents.empty()) fail(ErrorCode::unsupported, "it holds no text");
    return [this, held = std::move(documents)]() mutable {
      for (std::size_t i = 0; i < held.size(); ++i) {
        deliver(std::move(held[i]));
        report(share(i + 1, held.size()));
      }
    };
  }

  /// Parsing twice costs less than holding every document.
  Delivery check_records(std::string text, const std::string& source) {
    bool any = false;
    for_each_record(text, source, limits_, [&](Document&& /*document*/, std::size_t /*end*/) {
      throw_if_cancelled(options_.cancellation);
      any = true;
    });
    if (!any) fail(ErrorCode::unsupported, "it holds no text");
    return [this, source, held = std::move(text)] {
      for_each_record(held, source, limits_, [&](Document&& document, std::size_t end) {
        deliver(std::move(document));
        report(share(end, held.size()));
      });
    };
  }

  Delivery check_dump(InputFile& file) {
    const Progress progress = [this](std::string_view /*stage*/, std::size_t done,
                                     std::size_t total) { report(share(done, total)); };
    auto dump = std::make_shared<stack_exchange::Dump>(
        file, ForumOptions{limits_, options_.site, progress});
    if (!dump->has_threads()) fail(ErrorCode::unsupported, "it holds no question with an answer");
    return [this, dump] {
      const std::vector<SkippedFile> threads = dump->for_each_thread([&](ForumThread&& thread) {
        std::string source = dump->source_of(thread.id);
        deliver(thread_document(std::move(source), std::move(thread)));
      });
      skipped_.insert(skipped_.end(), threads.begin(), threads.end());
    };
  }

  void deliver(Document&& document) const {
    if (!options_.titles) {
      document.title.clear();
      document.background.clear();
    }
    sink_(std::move(document));
  }

  static double share(std::size_t done, std::size_t total) {
    return static_cast<double>(done) / static_cast<double>(total);
  }

  /// `part` is how much of the current file is done.
  void report(double part) const {
    throw_if_cancelled(options_.cancellation);
    if (!options_.progress) return;
    options_.progress("reading",
                      done_ + static_cast<std::size_t>(part * static_cast<double>(size_)), total_);
  }

  const DocumentSink& sink_;
  const SourceOptions& options_;
  const Limits& limits_;
  std::vector<SkippedFile> skipped_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  std::size_t size_ = 0;
};

}  // namespace
}  // namespace askwell::sources

namespace askwell {

std::vector<SkippedFile> read_sources(std::span<const std::filesystem::path> paths,
                                      const DocumentSink& sink, const SourceOptions& options) {
  std::vector<sources::Input> inputs;
  try {
    inputs = sources::find_inputs(paths);
  } catch (const Error& error) {
    throw Error(error.code(), repair_utf8(error.what()));  // A file's name may be any bytes.
  }
  return sources::SourceReader(sink, options).read(inputs);
}

std::vector<SkippedFile> add_sources(IndexBuilder& builder,
                                     std::span<const std::filesystem::path> paths,
                                     const SourceOptions& options) {
  std::string replaced;
  std::vector<SkippedFile> skipped = read_sources(
      paths,
      [&](Document&& document) {
        builder.add(document);
        // The path "." is in no source's name, so each file of records is replaced by its own.
        const std::string file = document.source.substr(0, record_mark(document.source));
        if (file != document.source && file != replaced) builder.remove(replaced = file);
      },
      options);
  for (const std::filesystem::path& path : paths) builder.remove(source_name(path));
  return skipped;
}

}  // namespace askwell
