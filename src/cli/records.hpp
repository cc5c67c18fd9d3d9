#pragma once

#include <span>
#include <string>

#include "askwell/assistant/assistant.hpp"
#include "cli/output.hpp"

/// How replies and their sources are shown.
namespace askwell::cli {

/// "file:line, heading", on one printable line.
std::string describe(const Citation& citation);

Record to_records(std::span<const Hit> hits);
/// `source` stands in when no quote gives one.
Record to_record(const Reply& reply, const Record& source);

}  // namespace askwell::cli
