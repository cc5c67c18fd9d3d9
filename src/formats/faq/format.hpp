#pragma once

#include <filesystem>
#include <string_view>

namespace askwell::faq_import {

enum class Format { unknown, text, table, json, yaml, markdown, html, zip };

/// By the extension, in any letter case and before a ".gz".
Format format_of_name(const std::filesystem::path& path);

/// Extensions are often wrong, so text that clearly is another format overrules `named`.
Format format_of_text(std::string_view text, Format named);

}  // namespace askwell::faq_import
