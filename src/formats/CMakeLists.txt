add_library(askwell_formats STATIC
  squad.cpp
  text_file.cpp)
add_library(askwell::formats ALIAS askwell_formats)
set_target_properties(askwell_formats PROPERTIES EXPORT_NAME formats)
target_link_libraries(askwell_formats
  PUBLIC askwell_core
  PRIVATE ZLIB::ZLIB PkgConfig::askwell_uchardet $<BUILD_INTERFACE:askwell_private>)
