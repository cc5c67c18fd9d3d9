# What the static libraries link. The build and the installed package both include this.

# Debian 12 ships no CMake package for these. Each name=module becomes PkgConfig::askwell_<name>.
set(askwell_core_modules utf8proc=libutf8proc xxhash=libxxhash)
set(askwell_formats_modules uchardet=uchardet yaml=yaml-0.1 gumbo=gumbo md4c=md4c-html zip=libzip
                            expat=expat)

# For a library with no pkg-config file either.
function(askwell_find_plain target header library)
  find_path(${target}_INCLUDE_DIR ${header})
  find_library(${target}_LIBRARY ${library})
  if(${target}_INCLUDE_DIR AND ${target}_LIBRARY AND NOT TARGET ${target})
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${target}_LIBRARY}
                                               INTERFACE_INCLUDE_DIRECTORIES ${${target}_INCLUDE_DIR})
  endif()
endfunction()

# askwell_find_dependencies(core|formats [REQUIRED]) adds what it cannot find to askwell_missing.
function(askwell_find_dependencies part)
  if(part STREQUAL "core")
    find_package(Threads QUIET)
    find_package(fmt 9 QUIET)
    askwell_find_plain(askwell_stemmer libstemmer.h stemmer)
    set(targets Threads::Threads fmt::fmt askwell_stemmer)
  else()
    find_package(ZLIB QUIET)
    askwell_find_plain(askwell_libcsv csv.h csv)
    set(targets ZLIB::ZLIB askwell_libcsv)
  endif()

  foreach(entry IN LISTS askwell_${part}_modules)
    string(REPLACE "=" ";" name_and_module ${entry})
    list(POP_FRONT name_and_module name module)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(askwell_${name} QUIET IMPORTED_TARGET ${module})
    endif()
    list(APPEND targets PkgConfig::askwell_${name})
  endforeach()

  foreach(target IN LISTS targets)
    if(NOT TARGET ${target})
      string(REGEX REPLACE "^.*(::|askwell_)" "" name ${target})
      list(APPEND askwell_missing ${name})
    endif()
  endforeach()
  if(askwell_missing AND ARGN STREQUAL "REQUIRED")
    list(JOIN askwell_missing ", " names)
    message(FATAL_ERROR "askwell: cannot find ${names}. See docs/install.md.")
  endif()
  set(askwell_missing ${askwell_missing} PARENT_SCOPE)
endfunction()

find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND askwell_missing pkg-config)
endif()
