#pragma once

#include <string>
#include <utility>
#include <vector>

#include "askwell/search/document.hpp"
#include "formats/plain_text.hpp"

namespace askwell::sources {

/// Builds a document from its headings and the text between them, in order.
class Outline {
 public:
  /// An empty heading only ends those of its level and below. `as_text` is kept in the heading's
  /// place if nothing comes under it, as on a page of contact details.
  void add_heading(int level, const std::string& heading, Section as_text) {
    if (!open_.empty() && open_.back().level >= level) keep_bare_heading();
    bare_ = std::move(as_text);
    if (heading.empty()) bare_ = {};
    while (!open_.empty() && open_.back().level >= level) open_.pop_back();
    if (heading.empty()) return;
    if (level == 1 && document_.title.empty()) document_.title = heading;
    // Every section below repeats a heading, so an endless one would cost its size squared.
    const std::string shown = heading.size() > kLongestHeading ? excerpt(heading) : heading;
    open_.push_back({level, open_.empty() ? shown : open_.back().path + " > " + shown});
  }

  void add_text(std::string text, std::vector<Origin> origins) {
    if (trim_spaces(text).empty()) return;
    bare_ = {};
    document_.sections.push_back(
        {std::move(text), open_.empty() ? "" : open_.back().path, std::move(origins)});
  }

  /// Without a `title`, the first heading of level 1 is it.
  Document finish(std::string title) && {
    keep_bare_heading();
    if (!title.empty()) document_.title = std::move(title);
    return std::move(document_);
  }

 private:
  static constexpr std::size_t kLongestHeading = 500;

  struct Open {
    int level;
    std::string path;
  };

  void keep_bare_heading() {
    if (bare_.text.empty()) return;
    if (open_.size() > 1) bare_.heading = open_[open_.size() - 2].path;
    document_.sections.push_back(std::exchange(bare_, {}));
  }

  Section bare_;
  std::vector<Open> open_;
  Document document_;
};

}  // namespace askwell::sources
