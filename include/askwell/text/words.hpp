#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/text/characters.hpp"
#include "askwell/text/token.hpp"

namespace askwell {

struct Normalization {
  bool clean = true;  ///< Drop control and format characters.
  bool split_ideographs = true;
  bool lowercase = true;
  bool strip_accents = true;
  /// Longer words are not spelled out.
  std::size_t max_word_characters = 100;
};

/// A cased vocabulary knows "ü" but not "u" with a combining mark. Hugging Face leaves them apart.
/// For byte-level BPE, which has no normaliser, `composed` reads a text as its CleanText.
enum class Accents { as_written, composed };

/// A normalised word, a punctuation mark or an ideograph.
struct Word {
  /// If `origins` is null, this is the original ASCII, whose case is not folded yet.
  std::string_view text;
  ByteRange range;
  const ByteRange* origins = nullptr;  ///< The character that each byte of `text` came from.
  bool too_long = false;
};

/// Normalises text as BERT does and hands each Word to `sink`, in one pass.
template <class Sink>
class WordSplitter {
 public:
  WordSplitter(const Normalization& rules, Accents accents, Sink sink)
      : rules_(rules),
        composes_(accents == Accents::composed && !rules.strip_accents),
        sink_(sink) {}

  /// Splits `text` from byte `position` on.
  void split(std::string_view text, std::size_t position = 0) {
    while (position < text.size()) {
      if (word_.empty() && marks_.empty()) position = split_ascii(text, position);
      if (position == text.size()) break;
      const auto begin = static_cast<std::uint32_t>(position);
      char32_t character = next_character(text, position);
      if (composes_) character = characters::compose_following(character, text, position);
      read(character, {begin, static_cast<std::uint32_t>(position)});
    }
    flush_marks();
    end_word();
  }

 private:
  using Kind = characters::Kind;

  /// Part of a decomposed character, waiting for canonical order.
  struct Mark {
    char32_t character;
    int combining_class;
    bool leads;  ///< Whether it is the first part of its character.
  };

  /// Bytes that need the general path count as controls.
  static constexpr std::array<Kind, 256> kByteKinds = [] {
    std::array<Kind, 256> kinds{};
    for (char32_t c = 0; c < 256; ++c)
      kinds[c] = c < 0x80 ? characters::ascii_kind(c) : Kind::control;
    return kinds;
  }();

  /// Takes plain ASCII words without copying them, and returns where it stopped.
  std::size_t split_ascii(std::string_view text, std::size_t position) {
    const auto kind_at = [&](std::size_t at) {
      return at < text.size() ? kByteKinds[static_cast<unsigned char>(text[at])] : Kind::space;
    };
    while (position < text.size()) {
      const Kind kind = kind_at(position);
      if (kind == Kind::control) break;
      std::size_t end = position + 1;
      if (kind == Kind::letter) {
        while (kind_at(end) == Kind::letter) ++end;
        if (kind_at(end) == Kind::control) break;
      }
      if (kind != Kind::space) {
        sink_(Word{text.substr(position, end - position),
                   {static_cast<std::uint32_t>(position), static_cast<std::uint32_t>(end)},
                   nullptr,
                   end - position > rules_.max_word_characters});
      }
      position = end;
    }
    return position;
  }

  void read(char32_t character, ByteRange origin) {
    const Kind kind = characters::kind(character);
    if (kind == Kind::control && rules_.clean) return;
    const bool alone =
        rules_.split_ideographs && characters::within(characters::kIdeographs, character);
    if (alone) {
      flush_marks();
      end_word();
    }
    if (rules_.strip_accents && character >= 0x80) {
      decompose(character, origin);
    } else {
      flush_marks();
      add(character, kind, origin);
    }
    if (alone) end_word();
  }

  void decompose(char32_t character, ByteRange origin) {
    characters::Decomposition storage;
    bool leads = true;
    for (const utf8proc_int32_t code : characters::decompose(character, storage)) {
      const auto part = static_cast<char32_t>(code);
      const int combining_class = characters::combining_class(part);
      if (combining_class == 0) {
        flush_marks();
        add(part, characters::kind(part), origin);
      } else {
        marks_.push_back({part, combining_class, leads});
        if (leads) mark_origins_.push_back(origin);
      }
      leads = false;
    }
  }

  /// Like the reference, this reorders the marks but hands out their origins in the first order.
  void flush_marks() {
    if (marks_.empty()) return;
    if (marks_.size() > 1) {
      std::stable_sort(marks_.begin(), marks_.end(), [](const Mark& a, const Mark& b) {
        return a.combining_class < b.combining_class;
      });
    }
    std::size_t used = 0;
    for (const Mark& mark : marks_) {
      if (mark.leads) last_origin_ = mark_origins_[used++];
      add(mark.character, characters::kind(mark.character), last_origin_);
    }
    marks_.clear();
    mark_origins_.clear();
  }

  void add(char32_t character, Kind kind, ByteRange origin) {
    constexpr char32_t kDottedCapitalI = 0x130;
    constexpr char32_t kDotAbove = 0x307;
    last_origin_ = origin;
    if (kind == Kind::accent && rules_.strip_accents) return;
    const bool space = kind == Kind::space || characters::is_spacing_control(character);
    if (space || kind == Kind::punctuation) end_word();
    if (space) return;
    if (rules_.lowercase) {
      append(lower(character), origin);
      if (character == kDottedCapitalI) append(kDotAbove, origin);
    } else {
      append(character, origin);
    }
    if (kind == Kind::punctuation) end_word();
  }

  void append(char32_t character, ByteRange origin) {
    if (word_.empty()) range_.begin = origin.begin;
    range_.end = origin.end;
    if (length_++ > rules_.max_word_characters) return;
    append_character(word_, character);
    while (origins_.size() < word_.size()) origins_.push_back(origin);
  }

  void end_word() {
    if (word_.empty()) return;
    sink_(Word{word_, range_, origins_.data(), length_ > rules_.max_word_characters});
    word_.clear();
    origins_.clear();
    length_ = 0;
  }

  Normalization rules_;
  bool composes_;
  Sink sink_;
  std::string word_;
  std::vector<ByteRange> origins_;
  ByteRange range_;
  std::size_t length_ = 0;
  std::vector<Mark> marks_;
  std::vector<ByteRange> mark_origins_;
  ByteRange last_origin_;
};

}  // namespace askwell
