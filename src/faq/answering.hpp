#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "askwell/faq/faq.hpp"
#include "faq/features.hpp"

namespace askwell::faq {

/// What `Faq::ask` gives with `always_encode`, for questions whose features are known.
std::vector<FaqAnswer> answer_vectorised(const FaqModel& model,
                                         std::span<const std::string_view> questions,
                                         const Features& features, std::size_t top);

}  // namespace askwell::faq
