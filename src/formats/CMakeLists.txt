add_library(askwell_formats STATIC
  csv_rows.cpp
  faq/builder.cpp
  faq/columns.cpp
  faq/delimited.cpp
  faq/dialogflow.cpp
  faq/faq_files.cpp
  faq/file_set.cpp
  faq/format.cpp
  faq/objects.cpp
  faq/page.cpp
  faq/rasa.cpp
  faq/records.cpp
  faq/table.cpp
  faq_report_page.cpp
  html_document.cpp
  json_tree.cpp
  page_sections.cpp
  reading/predictions.cpp
  reading/reading_files.cpp
  reading/scenes.cpp
  text_file.cpp
  yaml_tree.cpp
  zip_archive.cpp)
add_library(askwell::formats ALIAS askwell_formats)
set_target_properties(askwell_formats PROPERTIES EXPORT_NAME formats)
target_link_libraries(askwell_formats
  PUBLIC askwell_core
  PRIVATE ZLIB::ZLIB PkgConfig::askwell_uchardet askwell_libcsv PkgConfig::askwell_yaml
          PkgConfig::askwell_gumbo PkgConfig::askwell_md4c PkgConfig::askwell_zip
          $<BUILD_INTERFACE:askwell_private>)
