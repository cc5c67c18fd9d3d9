#include "askwell/formats/text_file.hpp"

#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "askwell/text/utf8.hpp"
#include "formats/input_file.hpp"

namespace askwell {
namespace {

constexpr std::size_t kDecodedChunk = 1 << 16;

std::size_t line_of_end(std::string_view text) {
  return 1 + static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
}

std::string detect_encoding(std::string_view bytes) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(),
                                                                       uchardet_delete);
  errno = 0;
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  if (errno == ENOMEM) throw std::bad_alloc();  // It would guess without some of its evidence.
  std::string name = uchardet_get_charset(detector.get());
  if (name.empty())
    fail(ErrorCode::invalid_text, "not UTF-8, and its encoding could not be told: name it");
  // uchardet's name for English with Windows' curly apostrophes, which it would read as "donít".
  return name == "MAC-CENTRALEUROPE" ? "WINDOWS-1252" : name;
}

std::string convert(std::string& bytes, const std::string& encoding) {
  iconv_t opened = ::iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    if (errno == ENOMEM) throw std::bad_alloc();
    fail(ErrorCode::invalid_argument, "unknown encoding '{}'", encoding);
  }
  const std::unique_ptr<void, decltype(&::iconv_close)> converter(opened, ::iconv_close);
  std::string text;
  char* input = bytes.data();
  // The last call, without input, flushes what a converter holds back.
  for (std::size_t left = bytes.size(), flushed = 0; flushed == 0;) {
    std::array<char, kDecodedChunk> chunk;
    char* output = chunk.data();
    std::size_t room = chunk.size();
    flushed = left == 0 ? 1 : 0;
    const std::size_t result = ::iconv(opened, left == 0 ? nullptr : &input, &left, &output, &room);
    const bool invalid = result == SIZE_MAX && errno != E2BIG;
    text.append(chunk.data(), output);
    if (invalid) {
      fail(ErrorCode::invalid_text, "line {}: invalid {} at byte {}", line_of_end(text), encoding,
           bytes.size() - left);
    }
  }
  // glibc's iconv takes and writes characters of up to 31 bits.
  if (const std::size_t valid = valid_utf8_prefix(text); valid < text.size()) {
    fail(ErrorCode::invalid_text, "line {}: invalid {}: a character past U+10FFFF",
         line_of_end(std::string_view(text).substr(0, valid)), encoding);
  }
  return text;
}

std::string read_decoded(const std::filesystem::path& path, const std::string& encoding,
                         std::size_t limit, std::string_view limit_name) {
  std::string bytes = read_bytes(path, limit, limit_name);
  return with_place([&] { return path.string(); },
                    [&] { return decode_text(std::move(bytes), encoding); });
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, std::size_t limit,
                       std::string_view limit_name) {
  return InputFile(path).rest(limit, limit_name);
}

std::string decode_text(std::string bytes, const std::string& encoding) {
  const bool utf8 = encoding.empty() && valid_utf8_prefix(bytes) == bytes.size();
  std::string text = utf8 ? std::move(bytes)
                          : convert(bytes, encoding.empty() ? detect_encoding(bytes) : encoding);
  if (const std::size_t nul = text.find('\0'); nul != std::string::npos) {
    fail(ErrorCode::invalid_text,
         "line {}: a NUL byte: it is not text, or is UTF-16 whose encoding must be named",
         line_of_end(std::string_view(text).substr(0, nul)));
  }
  return text;
}

std::string read_text(const std::filesystem::path& path, const ReadOptions& options) {
  std::string text =
      read_decoded(path, options.encoding, options.limits.max_file_bytes, "max_file_bytes");
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::string read_passage(const std::filesystem::path& path, const ReadOptions& options) {
  std::string text =
      read_decoded(path, options.encoding, options.limits.max_passage_bytes, "max_passage_bytes");
  if (trim(text).empty())
    fail(ErrorCode::invalid_argument, "{}: the passage is empty", path.string());
  return text;
}

}  // namespace askwell
