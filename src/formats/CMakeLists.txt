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
  file_names.cpp
  forum/dump.cpp
  forum/posts.cpp
  forum/selection.cpp
  forum/site.cpp
  forum/thread_file.cpp
  html_document.cpp
  html_origins.cpp
  input_file.cpp
  json_tree.cpp
  page_content.cpp
  page_sections.cpp
  reading/csv_cells.cpp
  reading/csv_reader.cpp
  reading/csv_table.cpp
  reading/csv_writer.cpp
  reading/export.cpp
  reading/predictions.cpp
  reading/quotations.cpp
  reading/reading_files.cpp
  reading/scene_writer.cpp
  reading/scenes.cpp
  reply_records.cpp
  reading/span_writer.cpp
  sources/data_sets.cpp
  sources/html.cpp
  sources/inputs.cpp
  sources/markdown.cpp
  sources/records.cpp
  sources/sources.cpp
  table_layout.cpp
  text_file.cpp
  yaml_tree.cpp
  zip_archive.cpp)
add_library(askwell::formats ALIAS askwell_formats)
set_target_properties(askwell_formats PROPERTIES EXPORT_NAME formats)
target_link_libraries(askwell_formats
  PUBLIC askwell_core
  PRIVATE ZLIB::ZLIB PkgConfig::askwell_uchardet askwell_libcsv PkgConfig::askwell_yaml
          PkgConfig::askwell_gumbo PkgConfig::askwell_md4c PkgConfig::askwell_zip
          PkgConfig::askwell_expat
          $<BUILD_INTERFACE:askwell_private>)
