set(sources imports.cpp main.cpp models.cpp saved_files.cpp workspace.cpp)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  add_executable(fuzz ${sources})
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  # The tests' helpers would bring in doctest's main.
  target_compile_options(fuzz PRIVATE -DDOCTEST_CONFIG_DISABLE -Wno-unused-parameter -Wno-unused-variable)
  # Counters alone cost the other tests almost nothing, so they all share one build of the libraries.
  foreach(target askwell_core askwell_formats askwell_train fuzz)
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
  add_test(NAME fuzz COMMAND ${ASKWELL_TEST_PYTHON} -B ${PROJECT_SOURCE_DIR}/scripts/fuzz
                             --program $<TARGET_FILE:fuzz> --brief)
else()
  add_library(fuzz OBJECT EXCLUDE_FROM_ALL ${sources})  # For clang-tidy.
endif()
target_link_libraries(fuzz PRIVATE askwell_test_support askwell_train PkgConfig::askwell_zip ZLIB::ZLIB
                                   Eigen3::Eigen)
# A seed is made from the parts of a FAQ, so it must name Eigen as the core does.
target_compile_definitions(fuzz PRIVATE $<TARGET_PROPERTY:askwell_core,COMPILE_DEFINITIONS>)
