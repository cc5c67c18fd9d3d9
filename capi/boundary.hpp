#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "askwell.h"
#include "askwell/model/encoder.hpp"
#include "askwell/model/encoder_source.hpp"
#include "askwell/support/progress.hpp"

struct askwell_cancellation : askwell::Cancellation {
  /// The caller's share. A handle that is given it copies this, so either may be freed first.
  std::shared_ptr<const askwell_cancellation> self;
};

struct askwell_string {
  std::string text;
};

struct askwell_error {
  std::string message;
};

struct askwell_model {
  explicit askwell_model(std::shared_ptr<const askwell::Model> loaded);

  std::shared_ptr<const askwell::Model> model;
  askwell_model_info info;
};

/// What every C function does: check pointers, read options, and keep exceptions in.
namespace askwell::capi {

/// Call it inside a catch block.
askwell_status report_exception(askwell_error** error) noexcept;

template <class Action>
askwell_status guard(askwell_error** error, const Action& action) noexcept {
  if (error != nullptr) *error = nullptr;
  try {
    action();
    return ASKWELL_OK;
  } catch (...) {
    return report_exception(error);
  }
}

template <class T>
T& require(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail(ErrorCode::invalid_argument, "`{}` is null", name);
  return *pointer;
}

/// Sets `*handle` to the Handle that `make` returns, or to null.
template <class Handle, class Make>
askwell_status create(Handle** handle, askwell_error** error, const Make& make) {
  return guard(error, [&] {
    require(handle, "the output pointer") = nullptr;
    *handle = new Handle(make());
  });
}

template <class T>
std::span<T> array(T* items, std::size_t count, std::string_view name) {
  return count == 0 ? std::span<T>() : std::span(&require(items, name), count);
}

inline std::string_view view(askwell_text text, std::string_view name) {
  return text.length == 0 ? std::string_view()
                          : std::string_view(&require(text.data, name), text.length);
}

inline std::vector<std::string_view> views(const askwell_text* texts, std::size_t count,
                                           std::string_view name) {
  std::vector<std::string_view> result;
  for (const askwell_text& text : array(texts, count, name)) result.push_back(view(text, name));
  return result;
}

/// The system would stop at a NUL and open another file.
inline std::string path(askwell_text text, std::string_view name) {
  std::string result(view(text, name));
  if (result.contains('\0')) fail(ErrorCode::invalid_argument, "`{}` holds a NUL", name);
  return result;
}

inline askwell_text to_c(std::string_view text) { return {text.data(), text.size()}; }

inline std::vector<askwell_text> to_c_texts(const std::vector<std::string>& texts) {
  std::vector<askwell_text> result(texts.size());
  std::ranges::transform(texts, result.begin(), to_c);
  return result;
}

template <class Pair>
std::vector<askwell_text_pair> to_c_pairs(const std::vector<Pair>& pairs) {
  std::vector<askwell_text_pair> result;
  result.reserve(pairs.size());
  for (const auto& [first, second] : pairs) result.push_back({to_c(first), to_c(second)});
  return result;
}

inline std::vector<std::pair<std::string, std::string>> to_pairs(const askwell_text_pair* pairs,
                                                                 std::size_t count,
                                                                 std::string_view name) {
  std::vector<std::pair<std::string, std::string>> result;
  for (const askwell_text_pair& pair : array(pairs, count, name))
    result.emplace_back(view(pair.first, name), view(pair.second, name));
  return result;
}

inline std::shared_ptr<const askwell_cancellation> share(const askwell_cancellation* cancellation) {
  return cancellation != nullptr ? cancellation->self : nullptr;
}

inline EncoderSource encoder_source(const askwell_model* encoder) {
  return encoder != nullptr ? use_encoder(encoder->model) : load_encoder;
}

inline void check_struct_size(std::size_t size) {
  constexpr std::size_t kLargest = 4096;
  if (size < sizeof size || size > kLargest) {
    fail(ErrorCode::invalid_argument, "`size` is {}: set it to the struct's sizeof", size);
  }
}

/// Fields that an older caller lacks are zero. Those of a newer caller must be.
template <class Options>
Options read_options(const Options* given) {
  Options options{};
  if (given == nullptr) return options;
  const auto* bytes = reinterpret_cast<const char*>(given);
  std::size_t size = 0;
  std::memcpy(&size, bytes, sizeof size);
  check_struct_size(size);
  const std::size_t known = std::min(size, sizeof options);
  if (std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; })) {
    fail(ErrorCode::unsupported, "an option is newer than this library ({})", ASKWELL_VERSION);
  }
  std::memcpy(&options, bytes, known);
  return options;
}

/// Fills as much of the caller's struct as both sides know.
template <class Result>
void write_sized(Result value, Result& target) {
  value.size = target.size;
  std::memcpy(&target, &value, std::min(target.size, sizeof value));
}

/// The C constants number an enumeration's values from `first`.
template <class Enum, std::size_t Count>
Enum to_enum(std::int32_t value, const Names<Enum, Count>& names, std::int32_t first = 0) {
  if (value < first || static_cast<std::size_t>(value - first) >= Count) {
    fail(ErrorCode::invalid_argument, "{} is not a {}", value, names.subject);
  }
  return static_cast<Enum>(value - first);
}

template <class T>
void set_if_given(T& setting, T given) {
  if (given != 0) setting = given;
}

/// Zero leaves a setting at its default, so a negative value stands for zero.
inline std::optional<float> zero_if_negative(double given) {
  return given == 0 ? std::nullopt : std::optional(static_cast<float>(std::max(given, 0.0)));
}

/// Null past the end.
template <class T>
const T* item(const std::vector<T>& items, std::size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

template <class Options>
Progress progress(const Options& options) {
  if (options.progress == nullptr) return {};
  return [report = options.progress, context = options.progress_context](
             std::string_view stage, size_t done, size_t total) {
    report(context, std::string(stage).c_str(), done, total);
  };
}

template <class Options>
SessionOptions session_options(const Options& options) {
  return {options.threads, std::string(view(options.kernel, "kernel"))};
}

}  // namespace askwell::capi
