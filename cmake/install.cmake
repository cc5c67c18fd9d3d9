include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/askwell)

install(TARGETS askwell_c EXPORT askwell-c-targets)
install(TARGETS askwell_core askwell_kernels askwell_formats askwell_train EXPORT askwell-cpp-targets)
if(TARGET askwell_torch)
  install(TARGETS askwell_torch DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
if(ASKWELL_BUILD_CLI)
  install(TARGETS askwell_cli)
endif()
install(DIRECTORY include/askwell TYPE INCLUDE)
install(FILES capi/askwell.h TYPE INCLUDE)
install(DIRECTORY models/reader DESTINATION ${CMAKE_INSTALL_DATADIR}/askwell)
install(FILES LICENSE TYPE DOC)

install(EXPORT askwell-c-targets NAMESPACE askwell:: DESTINATION ${package_directory})
install(EXPORT askwell-cpp-targets NAMESPACE askwell:: DESTINATION ${package_directory})
write_basic_package_version_file(askwell-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/askwell-config.cmake cmake/askwell-dependencies.cmake
              ${PROJECT_BINARY_DIR}/askwell-config-version.cmake
        DESTINATION ${package_directory})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE pkgconfig_to_prefix)
configure_file(cmake/askwell.pc.in askwell.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/askwell.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
