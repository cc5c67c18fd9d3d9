#pragma once

#include "studio/store/connection.hpp"

namespace askwell::studio {

/// Refuses another program's database, and one from a newer askwell. Changes nothing.
void check_schema(Connection& sql, const std::filesystem::path& file);
/// Call it inside a transaction.
void upgrade_schema(Connection& sql);

}  // namespace askwell::studio
