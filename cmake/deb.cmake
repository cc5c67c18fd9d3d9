# `cpack` in the build folder makes a Debian package of each install component.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The askwell project" CACHE STRING "Maintainer of the Debian packages")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME libaskwell${PROJECT_VERSION_MAJOR})
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The shared C library and the default reader's adapter.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(runtime "${CPACK_DEBIAN_RUNTIME_PACKAGE_NAME} (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libaskwell-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers, static libraries, and files for CMake and pkg-config.")
set(needed ${runtime} pkg-config libfmt-dev libstemmer-dev libutf8proc-dev libxxhash-dev)
if(ASKWELL_WITH_FORMATS)
  list(APPEND needed libcsv-dev libexpat1-dev libgumbo-dev libmd4c-dev libmd4c-html0-dev libuchardet-dev
                     libyaml-dev libzip-dev zlib1g-dev)
endif()
list(JOIN needed ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME askwell)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The askwell program.")
# The runtime package holds the licences.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "${runtime}, ca-certificates")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS askwell-torch)

set(CPACK_DEBIAN_TORCH_PACKAGE_NAME askwell-torch)
set(CPACK_DEBIAN_TORCH_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_TORCH_DESCRIPTION "The libtorch module, which training needs.")
set(CPACK_DEBIAN_TORCH_PACKAGE_DEPENDS ${runtime})
set(CPACK_DEBIAN_TORCH_PACKAGE_RECOMMENDS libopenblas0-openmp)

include(CPack)
