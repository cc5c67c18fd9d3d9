find_package(SQLite3 3.38 REQUIRED)
pkg_check_modules(askwell_httplib REQUIRED QUIET IMPORTED_TARGET cpp-httplib)

add_library(askwell_studio STATIC
  answering.cpp
  challenge.cpp
  collection.cpp
  data_set.cpp
  faq_review.cpp
  http/assets.cpp
  http/gate.cpp
  http/keys.cpp
  http/messages.cpp
  http/metrics.cpp
  http/server.cpp
  learning.cpp
  living_faq.cpp
  request.cpp
  store/answers.cpp
  store/connection.cpp
  store/database.cpp
  store/dialogues.cpp
  store/faq_entries.cpp
  store/imports.cpp
  store/passages.cpp
  store/schema.cpp
  studio.cpp
  verification.cpp)
target_link_libraries(askwell_studio
  PUBLIC askwell_formats askwell_train askwell_private
  PRIVATE SQLite3::SQLite3 PkgConfig::askwell_httplib)

file(GLOB web_files CONFIGURE_DEPENDS web/*.css web/*.html web/*.js web/*.json web/*.svg)
foreach(file IN LISTS web_files)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER askwell_web_${name} symbol)
  # The hash is for a compiler cache, which does not see what the assembler includes.
  file(MD5 ${file} hash)
  string(APPEND assets "ASKWELL_ASSET(${symbol}_${hash}, \"${name}\")\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web_files})
file(CONFIGURE OUTPUT web_assets.inc CONTENT "${assets}")
target_include_directories(askwell_studio PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(askwell_studio PRIVATE ASKWELL_WEB_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/web")
