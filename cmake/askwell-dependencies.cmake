# What the static libraries link. The build and the installed package both include this.
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(ZLIB REQUIRED)

# Debian 12 ships no CMake package for these.
find_package(PkgConfig REQUIRED)
pkg_check_modules(askwell_utf8proc REQUIRED QUIET IMPORTED_TARGET libutf8proc)
pkg_check_modules(askwell_xxhash REQUIRED QUIET IMPORTED_TARGET libxxhash)
pkg_check_modules(askwell_uchardet REQUIRED QUIET IMPORTED_TARGET uchardet)
pkg_check_modules(askwell_yaml REQUIRED QUIET IMPORTED_TARGET yaml-0.1)
pkg_check_modules(askwell_gumbo REQUIRED QUIET IMPORTED_TARGET gumbo)
pkg_check_modules(askwell_md4c REQUIRED QUIET IMPORTED_TARGET md4c-html)
pkg_check_modules(askwell_zip REQUIRED QUIET IMPORTED_TARGET libzip)

# libcsv has no pkg-config file either.
if(NOT TARGET askwell_libcsv)
  find_path(ASKWELL_CSV_INCLUDE_DIR csv.h REQUIRED)
  find_library(ASKWELL_CSV_LIBRARY csv REQUIRED)
  add_library(askwell_libcsv UNKNOWN IMPORTED)
  set_target_properties(askwell_libcsv PROPERTIES
                        IMPORTED_LOCATION ${ASKWELL_CSV_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${ASKWELL_CSV_INCLUDE_DIR})
endif()
