#pragma once

#include "askwell/model/model_files.hpp"

namespace askwell {

/// Adds the files of models/reader, which are built into the library so that it always has them.
void add_default_reader(ModelFiles& files);

}  // namespace askwell
