#pragma once

#include <span>
#include <string_view>

/// Texts that belong to no FAQ in particular. They show what "unrelated" looks like to a
/// vectoriser, and help to name the reason for a rejection. They never cause one.
namespace askwell::faq {

/// Questions and requests on many subjects.
std::span<const std::string_view> unrelated_questions();
/// Greetings, remarks and noise.
std::span<const std::string_view> non_questions();

}  // namespace askwell::faq
