#include "formats/forum/posts.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <new>
#include <utility>

#include "formats/plain_text.hpp"
#include "formats/tree.hpp"

namespace askwell::stack_exchange {
namespace {

constexpr std::array<std::pair<std::string_view, int Post::*>, 5> kNumbers{
    {{"Id", &Post::id},
     {"PostTypeId", &Post::type},
     {"ParentId", &Post::parent},
     {"AcceptedAnswerId", &Post::accepted_answer},
     {"Score", &Post::score}}};

constexpr std::array<std::pair<std::string_view, std::string Post::*>, 8> kTexts{
    {{"Title", &Post::title},
     {"Body", &Post::body},
     {"Tags", &Post::tags},
     {"OwnerUserId", &Post::owner_id},
     {"OwnerDisplayName", &Post::owner_name},
     {"ContentLicense", &Post::licence},
     {"CreationDate", &Post::created},
     {"DeletionDate", &Post::deleted}}};

/// Expat counts bytes in an int.
constexpr std::size_t kLargestRow = std::numeric_limits<int>::max() / 2;

std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> make_parser() {
  XML_Parser parser = XML_ParserCreate(nullptr);
  if (parser == nullptr) throw std::bad_alloc();
  return {parser, XML_ParserFree};
}

}  // namespace

bool is_posts_file(std::string_view start) {
  const auto parser = make_parser();
  bool found = false;
  XML_SetUserData(parser.get(), &found);
  XML_UseParserAsHandlerArg(parser.get());
  // A DOCTYPE names the root too, so nothing that it declares is ever read.
  const auto at_root = [](void* handle, const XML_Char* name, auto... /*rest*/) {
    auto* stopped = static_cast<XML_Parser>(handle);
    *static_cast<bool*>(XML_GetUserData(stopped)) = std::string_view(name) == "posts";
    XML_StopParser(stopped, XML_FALSE);
  };
  XML_SetStartElementHandler(parser.get(), at_root);
  XML_SetStartDoctypeDeclHandler(parser.get(), at_root);
  XML_Parse(parser.get(), start.data(), static_cast<int>(start.size()), XML_FALSE);
  if (XML_GetErrorCode(parser.get()) == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  return found;
}

/// An exception must not pass through expat's frames.
template <class Action>
void PostParser::guarded(void* self, const Action& action) noexcept {
  auto& parser = *static_cast<PostParser*>(self);
  if (parser.thrown_) return;
  try {
    action(parser);
  } catch (...) {
    parser.thrown_ = std::current_exception();
    XML_StopParser(parser.parser_.get(), XML_FALSE);
  }
}

PostParser::PostParser(const Limits& limits, Visit visit)
    : limits_(limits), visit_(std::move(visit)), parser_(make_parser()) {
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(
      parser_.get(),
      [](void* self, const XML_Char* name, const XML_Char** attributes) {
        guarded(self, [&](PostParser& parser) { parser.open(name, attributes); });
      },
      [](void* self, const XML_Char* name) {
        guarded(self, [&](PostParser& parser) { parser.close(name); });
      });
  XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, auto... /*rest*/) {
    guarded(self, [](PostParser& parser) {
      fail(ErrorCode::bad_file, "line {}: a dump has no DOCTYPE, and one is not read",
           parser.line());
    });
  });
}

std::size_t PostParser::unfinished() const { return fed_ - std::min(fed_, last_row_end_); }

void PostParser::feed(std::string_view bytes) {
  // Before 2.6, expat scans an unfinished row again for each piece, so pieces grow with the row.
  const std::size_t enough = unfinished() / 2;
  if (held_.empty() && (bytes.empty() || bytes.size() >= enough)) return parse(bytes);
  held_ += bytes;
  if (!bytes.empty() && held_.size() < enough) return;
  parse(std::exchange(held_, {}));
  if (bytes.empty()) parse(bytes);
}

void PostParser::parse(std::string_view bytes) {
  const XML_Status status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()),
                                      bytes.empty() ? XML_TRUE : XML_FALSE);
  if (thrown_) std::rethrow_exception(thrown_);
  if (status != XML_STATUS_OK) {
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    fail(ErrorCode::bad_file, "line {}: not valid XML: {}", line(),
         bytes.empty() && depth_ > 0 ? "the file is cut short" : XML_ErrorString(error));
  }
  // This only stops expat from buffering a row without end. It may wait for twice a row's size
  // before it parses it, so the exact check is in `close`.
  check_row_size(unfinished() / 4);
  fed_ += bytes.size();
}

void PostParser::open(std::string_view name, const XML_Char** attributes) {
  if (++depth_ > limits_.max_nesting) fail_on_nesting(line(), limits_);
  if (depth_ == 1) {
    if (name != "posts") {
      fail(ErrorCode::unsupported, "not the Posts.xml of a Stack Exchange dump: its root is <{}>",
           excerpt(name));
    }
    opening_size_ = last_row_end_ = event_end();
  }
  if (depth_ != 2 || name != "row") return;
  for (const auto& number : kNumbers) post_.*number.second = 0;
  for (const auto& text : kTexts) (post_.*text.second).clear();
  post_.offset = event_start();
  for (; *attributes != nullptr; attributes += 2) read_attribute(attributes[0], attributes[1]);
  if (post_.id == 0) fail(ErrorCode::bad_file, "line {}: the row has no Id", line());
}

void PostParser::close(std::string_view name) {
  if (depth_-- != 2) return;
  last_row_end_ = event_end();
  if (name != "row") return;
  post_.size = last_row_end_ - post_.offset;
  check_row_size(post_.size);
  visit_(post_);
}

void PostParser::read_attribute(std::string_view name, std::string_view value) {
  for (const auto& [known, text] : kTexts) {
    if (name == known) post_.*text = value;
  }
  for (const auto& [known, number] : kNumbers) {
    if (name != known || value.empty()) continue;
    const char* end = value.data() + value.size();
    const std::from_chars_result read = std::from_chars(value.data(), end, post_.*number);
    if (read.ec != std::errc() || read.ptr != end) {
      fail(ErrorCode::bad_file, "line {}: {} must be a whole number of 32 bits, not '{}'", line(),
           name, excerpt(value));
    }
  }
}

void PostParser::check_row_size(std::size_t size) const {
  const std::size_t limit = std::min(limits_.max_passage_bytes, kLargestRow);
  if (size > limit)
    check_size(fmt::format("line {}: the row", line()), size, limit, "max_passage_bytes");
}

std::size_t PostParser::line() const { return XML_GetCurrentLineNumber(parser_.get()); }

std::size_t PostParser::event_start() const {
  return static_cast<std::size_t>(XML_GetCurrentByteIndex(parser_.get()));
}

std::size_t PostParser::event_end() const {
  return event_start() + static_cast<std::size_t>(XML_GetCurrentByteCount(parser_.get()));
}

}  // namespace askwell::stack_exchange
