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
pkg_check_modules(askwell_expat REQUIRED QUIET IMPORTED_TARGET expat)

# These have no pkg-config file either.
function(askwell_find_plain target header library)
  if(TARGET ${target})
    return()
  endif()
  find_path(${target}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${target}_LIBRARY ${library} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${target}_LIBRARY}
                                             INTERFACE_INCLUDE_DIRECTORIES ${${target}_INCLUDE_DIR})
endfunction()
askwell_find_plain(askwell_libcsv csv.h csv)
askwell_find_plain(askwell_stemmer libstemmer.h stemmer)
