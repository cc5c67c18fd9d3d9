#pragma once

#include <string_view>
#include <vector>

#include "formats/csv_rows.hpp"
#include "formats/faq/builder.hpp"
#include "formats/page_sections.hpp"
#include "formats/tree.hpp"

/// A reader that finds no FAQ in a well-formed file fails with ErrorCode::unsupported before it
/// adds a row, so that a folder's other files can still be read.
namespace askwell::faq_import {

/// Whether a file must show that it is a FAQ, because it was only found in a folder.
enum class Evidence { not_needed, needed };

void read_delimited(std::string_view text, Evidence evidence, const FaqReadOptions& options,
                    Builder& builder);
void read_table(std::vector<CsvRow> rows, const FaqReadOptions& options, Builder& builder);

/// `values` is a list of a file's JSON values or YAML documents.
void read_objects(const Tree& values, const FaqReadOptions& options, Builder& builder);

bool is_rasa(const Tree& documents);
void read_rasa(const Tree& documents, Builder& builder);

void read_page(const std::vector<PageSection>& sections, Evidence evidence, Builder& builder);

}  // namespace askwell::faq_import
