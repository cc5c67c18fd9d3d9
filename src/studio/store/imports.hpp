#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "askwell/eval/reading_set.hpp"
#include "askwell/formats/text_file.hpp"
#include "studio/options.hpp"
#include "studio/store/passages.hpp"

namespace askwell::studio {

/// Takes a message for whoever runs the server. Any thread may call it.
using Notice = std::function<void(std::string_view message)>;

/// Adds the passages of `imports`: data sets, documents and folders. A data set is also kept whole,
/// in place of one from the same path. Those of `dev` or `test` take the place of all earlier ones,
/// and decide which passages are withheld.
void import_files(Connection& sql, const StudioOptions& options, const ReadOptions& input,
                  const Notice& notice);

std::vector<ReadingSet> imported_sets(Connection& sql, Split split, const Limits& limits);

}  // namespace askwell::studio
