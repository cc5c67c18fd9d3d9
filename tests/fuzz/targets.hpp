#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "askwell/support/error.hpp"

/// A target may throw an Error. Any other exception, a sanitizer's report, a leak, a broken
/// promise or a hang is a finding.
namespace askwell::fuzz {

using Seeds = std::vector<std::string>;

void fuzz_model(std::string_view input);
void fuzz_text(std::string_view input);
void fuzz_faq_file(std::string_view input);
void fuzz_index_file(std::string_view input);
void fuzz_state(std::string_view input);
void fuzz_data_set(std::string_view input);
void fuzz_faq_import(std::string_view input);
void fuzz_sources(std::string_view input);

/// Each adds what askwell generates to the seeds that are written out under seeds/.
void seed_model(Seeds& seeds);
void seed_faq_file(Seeds& seeds);
void seed_index_file(Seeds& seeds);
void seed_state(Seeds& seeds);
void seed_data_set(Seeds& seeds);
void seed_packed(Seeds& seeds);

void promise(bool kept, std::string_view what);

/// Goes on after a refusal.
template <class Action>
void attempt(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    promise(*error.what() != '\0', "an error has a message");
  }
}

/// For work that has no reason to fail.
template <class Action>
auto must(std::string_view what, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    promise(false, fmt::format("{} ({})", what, error.what()));
    throw;
  }
}

}  // namespace askwell::fuzz
