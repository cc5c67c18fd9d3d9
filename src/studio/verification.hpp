#pragma once

#include "studio/request.hpp"
#include "studio/store/database.hpp"

/// A second person answers a collected question without seeing the first answer.
namespace askwell::studio {

Record verification_task(Database& database, const Request& request);
Record verify_answer(Database& database, const Request& request);
/// Over all second answers.
Record agreement(Connection& sql);

}  // namespace askwell::studio
