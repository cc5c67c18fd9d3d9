# What the static libraries link. The build and the installed package both include this.
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(ZLIB REQUIRED)

# Debian 12 ships no CMake package for these.
find_package(PkgConfig REQUIRED)
pkg_check_modules(askwell_utf8proc REQUIRED QUIET IMPORTED_TARGET libutf8proc)
pkg_check_modules(askwell_xxhash REQUIRED QUIET IMPORTED_TARGET libxxhash)
pkg_check_modules(askwell_uchardet REQUIRED QUIET IMPORTED_TARGET uchardet)
