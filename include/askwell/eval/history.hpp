#pragma once

#include "askwell/support/names.hpp"

namespace askwell {

/// What a question in a dialogue follows on: the reader's answers, the data's, or nothing.
enum class History { own, gold, none };
inline constexpr Names<History, 3> kHistoryNames{"history", {"own", "gold", "none"}};

}  // namespace askwell
