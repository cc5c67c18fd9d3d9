#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "askwell/assistant/assistant.hpp"

/// Answers as JSON, for the program and the studio alike.
namespace askwell {

/// Keeps its keys in order, and prints numbers with the digits that a float has.
using Record = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                    std::int64_t, std::uint64_t, float>;

/// On one line.
std::string dump(const Record& record);

template <class Enum, std::size_t Count>
Record name_of(const std::optional<Enum>& value, const Names<Enum, Count>& names) {
  return value ? Record(names[*value]) : Record();
}

Record to_records(const Metadata& metadata);
Record to_records(std::span<const Hit> hits);
/// `source` stands in when no quote gives one.
Record to_record(const Reply& reply, const Record& source);

/// In a FAQ of labels alone, the label is the answer.
bool has_only_labels(const FaqData& data);
Record to_record(const FaqAnswer& answer, bool labels_only);

}  // namespace askwell
