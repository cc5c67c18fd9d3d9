#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "askwell/search/document.hpp"
#include "askwell/support/limits.hpp"

/// From a file's text, in UTF-8 and with any byte-order mark, to its documents.
namespace askwell::sources {

/// These two leave the source unset, and the title too if the page has none.
Document read_markdown(std::string_view text, const Limits& limits);
Document read_html(std::string text, const Limits& limits);

/// Gets a record's document, and the offset up to which the text has been read.
using RecordVisit = std::function<void(Document&&, std::size_t end)>;

/// Reads JSON Lines or an array of records. Those whose text is empty are left out.
void for_each_record(std::string_view text, const std::string& source, const Limits& limits,
                     const RecordVisit& visit);

/// Whether a .json file is for `for_each_record`, and not for `read_data_set`.
bool holds_records(std::string_view text);

/// The distinct passages of SQuAD, QuAC, DoQA or FriendsQA.
std::vector<Document> read_data_set(std::string_view text, const std::string& source,
                                    const Limits& limits);

}  // namespace askwell::sources
