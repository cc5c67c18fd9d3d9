# Installs askwell.pc, which describes the C library.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE pkgconfig_to_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE prefix_to_lib)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE prefix_to_include)

set(pkgconfig_libraries askwell)
set(pkgconfig_requires "")
# A static copy cannot be linked without these, so they are not private: --static is optional.
if(askwell_c_linkage STREQUAL "STATIC")
  list(APPEND pkgconfig_libraries askwell_formats askwell_train askwell_core askwell_kernels askwell_adapter
                                  csv stemmer pthread ${CMAKE_DL_LIBS} ${askwell_cxx_runtime})
  set(pkgconfig_requires fmt zlib ${askwell_core_modules} ${askwell_formats_modules})
  list(TRANSFORM pkgconfig_requires REPLACE ".*=" "")
endif()
list(JOIN pkgconfig_libraries " -l" pkgconfig_libraries)
list(JOIN pkgconfig_requires " " pkgconfig_requires)

configure_file(cmake/askwell.pc.in askwell.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/askwell.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
