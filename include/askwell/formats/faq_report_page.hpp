#pragma once

#include <string>

#include "askwell/eval/faq_report.hpp"

namespace askwell {

/// One HTML page, with its chart, that loads nothing and runs no script.
std::string faq_report_page(const FaqReport& report);

}  // namespace askwell
