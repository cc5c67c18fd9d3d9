#pragma once

#include "studio/request.hpp"
#include "studio/store/database.hpp"

/// All that people have answered, as a whole.
namespace askwell::studio {

Record describe_data_set(Database& database, const Request& request);
Response export_data_set(Database& database, const Request& request);
Response back_up(Database& database, const Request& request);

}  // namespace askwell::studio
