#pragma once

#include <expat.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "askwell/support/limits.hpp"

namespace askwell::stack_exchange {

/// A row of Posts.xml. What it lacks is 0 or empty.
struct Post {
  static constexpr int kQuestion = 1;
  static constexpr int kAnswer = 2;

  std::size_t offset = 0;
  std::size_t size = 0;
  int id = 0;
  int type = 0;
  int parent = 0;
  int accepted_answer = 0;
  int score = 0;
  std::string title;
  std::string body;  ///< HTML.
  std::string tags;
  std::string owner_id;
  std::string owner_name;
  std::string licence;
  std::string created;
  std::string deleted;
};

/// Whether a file that starts with these bytes is XML whose root is <posts>.
bool is_posts_file(std::string_view start);

/// Turns the bytes of Posts.xml into posts as they arrive.
class PostParser {
 public:
  /// Visit may move from the post.
  using Visit = std::function<void(Post&)>;

  PostParser(const Limits& limits, Visit visit);
  PostParser(const PostParser&) = delete;
  PostParser& operator=(const PostParser&) = delete;

  /// No bytes stand for the end of the file.
  void feed(std::string_view bytes);
  /// The bytes up to the end of the root's start tag, which settle the encoding.
  [[nodiscard]] std::size_t opening_size() const { return opening_size_; }

 private:
  void parse(std::string_view bytes);
  template <class Action>
  static void guarded(void* self, const Action& action) noexcept;
  void open(std::string_view name, const XML_Char** attributes);
  void close(std::string_view name);
  void read_attribute(std::string_view name, std::string_view value);
  void check_row_size(std::size_t size) const;
  /// The bytes that expat has had since the last whole row.
  [[nodiscard]] std::size_t unfinished() const;
  [[nodiscard]] std::size_t line() const;
  [[nodiscard]] std::size_t event_start() const;
  [[nodiscard]] std::size_t event_end() const;

  Limits limits_;
  Visit visit_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::string held_;
  std::exception_ptr thrown_;
  Post post_;
  std::size_t depth_ = 0;
  std::size_t opening_size_ = 0;
  std::size_t fed_ = 0;
  std::size_t last_row_end_ = 0;
};

}  // namespace askwell::stack_exchange
