#pragma once

#include <filesystem>

#include "formats/faq/builder.hpp"
#include "formats/faq/file_set.hpp"
#include "formats/tree.hpp"

namespace askwell::faq_import {

/// Whether this is one of an export's settings or entity files, which hold no questions.
bool is_dialogflow_setting(const FileSet& files, const std::filesystem::path& path);

/// Reads an intent or its training phrases. Returns false if `json` is neither.
bool read_dialogflow(const FileSet& files, const std::filesystem::path& path, const Tree& json,
                     const Limits& limits, Builder& builder);

}  // namespace askwell::faq_import
