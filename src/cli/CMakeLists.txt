find_package(CLI11 2.1 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
pkg_check_modules(askwell_edit REQUIRED QUIET IMPORTED_TARGET libedit)

add_executable(askwell_cli
  assistant_commands.cpp
  download/digest.cpp
  download/http.cpp
  download/pull.cpp
  eval_command.cpp
  faq_commands.cpp
  forum_command.cpp
  index_commands.cpp
  input.cpp
  line_editor.cpp
  main.cpp
  model_commands.cpp
  options/faq.cpp
  options/parser.cpp
  options/reader.cpp
  options/serve.cpp
  options/train.cpp
  output.cpp
  train_command.cpp)
# The run path leads to the libtorch module.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE bin_to_lib)
set_target_properties(askwell_cli PROPERTIES OUTPUT_NAME askwell INSTALL_RPATH $ORIGIN/${bin_to_lib})
target_link_libraries(askwell_cli PRIVATE askwell_formats askwell_train askwell_private CLI11::CLI11 CURL::libcurl
                                          OpenSSL::Crypto PkgConfig::askwell_edit)
if(TARGET askwell_studio)
  target_sources(askwell_cli PRIVATE serve_command.cpp)
  target_link_libraries(askwell_cli PRIVATE askwell_studio)
  target_compile_definitions(askwell_cli PRIVATE ASKWELL_WITH_STUDIO)
endif()
