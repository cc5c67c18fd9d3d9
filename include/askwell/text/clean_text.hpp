#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/text/characters.hpp"
#include "askwell/text/token.hpp"

namespace askwell {

/// A text in NFC, without control and format characters, and with one space for each run of white
/// space between its words. Byte-level BPE would spell all of those out, as tokens that a model
/// has seldom seen.
class CleanText {
 public:
  explicit CleanText(std::string_view source) : source_(source) {
    text_.reserve(source.size());
    for (std::size_t position = 0; position < source.size();) {
      position = copy_ascii(position);
      const auto begin = static_cast<std::uint32_t>(position);
      const char32_t character = next_character(source, position);
      read(character, {begin, static_cast<std::uint32_t>(position)});
    }
    flush();
  }

  [[nodiscard]] std::string_view text() const { return text_; }

  /// Where whole characters of `text()`, at least one, came from.
  [[nodiscard]] ByteRange origin(ByteRange range) const {
    const Stretch& first = stretch_at(range.begin);
    const Stretch& last = stretch_at(range.end - 1);
    return {first.origin.begin + (first.copied ? range.begin - first.begin : 0),
            last.copied ? last.origin.begin + (range.end - last.begin) : last.origin.end};
  }

 private:
  using Code = utf8proc_int32_t;

  /// Part of `text_`, up to the next stretch.
  struct Stretch {
    std::uint32_t begin;
    ByteRange origin;
    bool copied;  ///< Byte for byte. If not, each byte comes from the whole of `origin`.
  };

  [[nodiscard]] const Stretch& stretch_at(std::uint32_t at) const {
    return *(std::partition_point(stretches_.begin(), stretches_.end(),
                                  [&](const Stretch& each) { return each.begin <= at; }) -
             1);
  }

  /// Copies ASCII that is clean already, but for its last letter, which an accent may follow.
  std::size_t copy_ascii(std::size_t begin) {
    const auto visible = [&](std::size_t at) {
      return at < source_.size() && source_[at] > ' ' && source_[at] < '\x7F';
    };
    if (!visible(begin)) return begin;
    std::size_t end = begin;
    while (visible(end + 1) || (visible(end + 2) && source_[end + 1] == ' ')) ++end;
    if (end == begin) return begin;
    flush();
    write(source_.substr(begin, end - begin),
          {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
    return end;
  }

  void read(char32_t character, ByteRange origin) {
    if (characters::is_white_space(character)) {
      flush();
      if (!text_.empty()) space_ = origin;
      return;
    }
    const auto category = properties(character).category;
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF) return;
    characters::Decomposition storage;
    int boundary = 0;
    const utf8proc_ssize_t count =
        utf8proc_decompose_char(static_cast<Code>(character), storage.data(), std::ssize(storage),
                                UTF8PROC_DECOMPOSE, &boundary);
    const std::span parts = std::span(storage).first(std::clamp<utf8proc_ssize_t>(count, 1, 4));
    if (combining_class(parts[0]) == 0 && !joins_cluster(parts[0])) flush();
    if (cluster_.empty()) cluster_origin_.begin = origin.begin;
    cluster_origin_.end = origin.end;
    for (const Code part : parts) cluster_.push_back(part);
  }

  static int combining_class(Code code) { return utf8proc_get_property(code)->combining_class; }

  /// Returns how many are left.
  static std::size_t compose(std::span<Code> codes) {
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    return static_cast<std::size_t>(
        utf8proc_normalize_utf32(codes.data(), std::ssize(codes), options));
  }

  /// Hangul's letters and some vowel signs compose although they have no combining class.
  bool joins_cluster(Code code) {
    constexpr Code kFirstJoining = 0x9BE;
    constexpr Code kSwallowedJamo = 0x11A7;  // utf8proc composes it into nothing.
    if (code < kFirstJoining || code == kSwallowedJamo) return false;
    compose_cluster();
    if (cluster_.size() != 1) return false;
    std::array pair = {cluster_[0], code};
    return compose(pair) == 1;
  }

  void compose_cluster() {
    if (cluster_.size() < 2) return;
    const auto is_base = [](Code code) { return combining_class(code) == 0; };
    const auto marks = std::find_if(cluster_.rbegin(), cluster_.rend(), is_base).base();
    if (cluster_.end() - marks > 1) {
      std::stable_sort(marks, cluster_.end(),
                       [](Code a, Code b) { return combining_class(a) < combining_class(b); });
    }
    cluster_.resize(compose(cluster_));
  }

  void flush() {
    if (cluster_.empty()) return;
    compose_cluster();
    composed_.clear();
    for (const Code code : cluster_) append_character(composed_, static_cast<char32_t>(code));
    cluster_.clear();
    write(composed_, cluster_origin_);
  }

  /// A space waits for this, so that none ends the text.
  void write(std::string_view bytes, ByteRange origin) {
    if (space_) append(" ", *space_);
    space_.reset();
    append(bytes, origin);
  }

  void append(std::string_view bytes, ByteRange origin) {
    // Composing makes a few characters longer.
    if (text_.size() + bytes.size() >= std::numeric_limits<std::uint32_t>::max())
      fail(ErrorCode::limit_exceeded, "a text of 4 GiB or more cannot be tokenized");
    const std::string_view original = source_.substr(origin.begin, origin.end - origin.begin);
    const bool copied = original.size() == 1 || original == bytes;
    if (copied && !stretches_.empty() && stretches_.back().copied &&
        stretches_.back().origin.end == origin.begin) {
      stretches_.back().origin.end = origin.end;
    } else {
      stretches_.push_back({static_cast<std::uint32_t>(text_.size()), origin, copied});
    }
    text_ += bytes;
  }

  std::string_view source_;
  std::string text_;
  std::vector<Stretch> stretches_;
  std::optional<ByteRange> space_;
  std::vector<Code> cluster_;  ///< A character and its marks, not written yet.
  ByteRange cluster_origin_;
  std::string composed_;
};

}  // namespace askwell
