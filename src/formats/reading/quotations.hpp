#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "formats/reading/places.hpp"

namespace askwell::reading {

/// Where a table's cell quotes `passage`, taking any line end for any other. `start` counts code
/// points, perhaps from before the line ends were changed. Without it, the first occurrence is
/// taken, as whole words if there is one. Fails if the place cannot be told.
TextRange find_quotation(std::string_view passage, const CodePoints& code_points,
                         std::string_view quotation, std::optional<std::size_t> start);

}  // namespace askwell::reading
