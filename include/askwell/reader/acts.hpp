#pragma once

#include <cstddef>

#include "askwell/support/names.hpp"

/// Dialogue acts: what an answer does besides quoting.
namespace askwell {

inline constexpr std::size_t kActClasses = 3;

/// Whether the answer amounts to "yes" or "no".
enum class Affirmation { yes, no, neither };
inline constexpr Names<Affirmation, kActClasses> kAffirmationNames{"affirmation",
                                                                   {"yes", "no", "neither"}};

/// Whether the passage has more to say along the same line.
enum class Continuation { follow_up, maybe_follow_up, dont_follow_up };
inline constexpr Names<Continuation, kActClasses> kContinuationNames{
    "continuation", {"follow_up", "maybe_follow_up", "dont_follow_up"}};

}  // namespace askwell
