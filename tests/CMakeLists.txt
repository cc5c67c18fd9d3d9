find_path(DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)

# Optimising the tests would take longer than running them.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_compile_options(-O0)
else()
  # At this level GCC wrongly reports comparisons with an empty std::optional.
  add_compile_options(-O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

add_library(askwell_test_main STATIC support/main.cpp)
target_include_directories(askwell_test_main PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(askwell_test_main SYSTEM PUBLIC ${DOCTEST_INCLUDE_DIR})
target_compile_definitions(askwell_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Under Clang, doctest 2.4.9 includes <ciso646>, which libstdc++ warns of.
target_compile_options(askwell_test_main PUBLIC "$<$<CXX_COMPILER_ID:Clang>:-Wno-\#warnings>")

# The micro-kernels once more, on SIMDe, so that each is tested whatever this CPU has.
find_path(SIMDE_INCLUDE_DIR simde/x86/avx2.h REQUIRED)
add_library(askwell_emulated_kernels OBJECT
  ../src/kernels/int8_avx2.cpp ../src/kernels/int8_avx_vnni.cpp ../src/kernels/int8_avx512_vnni.cpp
  ../src/kernels/int8_avx512_paired.cpp ../src/kernels/int8_neon_dot.cpp)
set_target_properties(askwell_emulated_kernels PROPERTIES UNITY_BUILD OFF)
target_include_directories(askwell_emulated_kernels SYSTEM PRIVATE ${SIMDE_INCLUDE_DIR})
target_compile_definitions(askwell_emulated_kernels PRIVATE ASKWELL_EMULATE_SIMD SIMDE_NO_NATIVE
                                                            SIMDE_ENABLE_NATIVE_ALIASES)
target_compile_options(askwell_emulated_kernels PRIVATE -O1 -Wno-psabi)
target_link_libraries(askwell_emulated_kernels PRIVATE askwell_kernels askwell_test_main)

add_executable(kernel_test kernel_test.cpp)
target_link_libraries(kernel_test PRIVATE askwell_emulated_kernels askwell_kernels askwell_test_main)
add_test(NAME kernels COMMAND kernel_test)
if(ASKWELL_KERNELS_ONLY)
  return()
endif()

add_library(askwell_test_support STATIC support/keyword_model.cpp support/tiny_model.cpp)
target_compile_definitions(askwell_test_support PUBLIC ASKWELL_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(askwell_test_support PUBLIC askwell_test_main askwell_private
                      $<TARGET_NAME_IF_EXISTS:askwell_formats> askwell_core)

# askwell_add_test(name [THREADS] [ALONE] libraries...) makes a ctest entry of <name>_test.cpp.
# Suites share a program, unless ALONE. The thread sanitizer runs those marked THREADS.
function(askwell_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "THREADS;ALONE" "" "")
  if(suite_ALONE AND suite_THREADS)
    message(FATAL_ERROR "${name}: the tsan preset builds only threaded_suites, so THREADS excludes ALONE")
  elseif(suite_ALONE)
    set(program ${name}_test)
  elseif(suite_THREADS)
    set(program threaded_suites)
  else()
    set(program suites)
  endif()
  if(NOT TARGET ${program})
    add_executable(${program})
  endif()
  target_sources(${program} PRIVATE ${name}_test.cpp)
  target_link_libraries(${program} PRIVATE askwell_test_support ${suite_UNPARSED_ARGUMENTS})
  add_test(NAME ${name} COMMAND ${program} --source-file=*/${name}_test.cpp)
  # doctest succeeds when its filter matches nothing.
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 "
                                          ENVIRONMENT ASKWELL_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
  if(suite_THREADS)
    set_tests_properties(${name} PROPERTIES LABELS threads)
  endif()
endfunction()

# These need only the core, so scripts/cross-test runs them on other platforms.
askwell_add_test(encoder THREADS)
askwell_add_test(index THREADS)
askwell_add_test(loading)
askwell_add_test(platform)
askwell_add_test(reader THREADS)
askwell_add_test(tokenizer)
if(NOT ASKWELL_WITH_FORMATS)
  return()
endif()

askwell_add_test(adapter)
askwell_add_test(assistant askwell_c)
askwell_add_test(bpe)
askwell_add_test(capi askwell_c)
askwell_add_test(conversation askwell_c)
askwell_add_test(faq THREADS)
askwell_add_test(faq_capi askwell_c)
askwell_add_test(faq_import PkgConfig::askwell_zip)
askwell_add_test(first_stage)
askwell_add_test(formats ZLIB::ZLIB)
askwell_add_test(forum askwell_c ZLIB::ZLIB)
askwell_add_test(guidance askwell_c)
askwell_add_test(hosts THREADS)
askwell_add_test(lessons askwell_train)
askwell_add_test(pool THREADS)
askwell_add_test(reading_export)
askwell_add_test(reading_files)
askwell_add_test(reading_metrics)
askwell_add_test(review)
askwell_add_test(run_plan askwell_train)
askwell_add_test(serving_capi askwell_c)
askwell_add_test(sources ZLIB::ZLIB)
askwell_add_test(transcript)

if(TARGET askwell_torch)
  askwell_add_test(learner askwell_train askwell_c)
  askwell_add_test(network askwell_train)
  askwell_add_test(training askwell_train askwell_c)
endif()

# What follows runs built programs.
function(askwell_has_test_modules result python)
  execute_process(COMMAND ${python} -c "import jsonschema, prometheus_client, selenium, tomllib"
                  RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
# The first on the path may be a private one, which does not see the system's packages.
find_program(ASKWELL_TEST_PYTHON python3 REQUIRED VALIDATOR askwell_has_test_modules)
add_executable(write_test_model support/write_test_model.cpp)
target_link_libraries(write_test_model PRIVATE askwell_test_support)

function(askwell_add_program_test name)
  add_test(NAME ${name} COMMAND ${ASKWELL_TEST_PYTHON} -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASKWELL_BUILD=${PROJECT_BINARY_DIR})
endfunction()

askwell_add_program_test(chat_command)
askwell_add_program_test(commands)
askwell_add_program_test(eval_command)
askwell_add_program_test(faq_commands)
askwell_add_program_test(forum_command)
askwell_add_program_test(index_commands)
askwell_add_program_test(pull)
if(TARGET askwell_torch)
  askwell_add_program_test(train_command)
endif()
if(TARGET askwell_studio)
  foreach(name answers challenge dialogues review safety store)
    askwell_add_program_test(studio_${name})
  endforeach()
  if(TARGET askwell_torch)
    askwell_add_program_test(studio_learning)
    # Work in the background has the lowest priority, so another test would starve it.
    set_tests_properties(learner studio_learning studio_review PROPERTIES PROCESSORS 2)
  endif()
endif()

askwell_add_program_test(c_calls)
askwell_add_program_test(c_data)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  # These load the library into Python, which has no sanitizer of its own, and leaks.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
  set_property(TEST c_calls c_data APPEND PROPERTY ENVIRONMENT
               LD_PRELOAD=${sanitizer}:libstdc++.so.6 ASAN_OPTIONS=detect_leaks=0)
else()
  # The C library then overwrites freed memory.
  set_property(TEST c_calls APPEND PROPERTY ENVIRONMENT
               GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0)
  askwell_add_program_test(c_header)
  askwell_add_program_test(c_languages)
endif()

# Under a sanitizer, real models are too slow, the allocator is not ours to replace, and an
# installed copy cannot be linked.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  askwell_add_test(allocation ALONE)
  askwell_add_program_test(headers)
  askwell_add_test(faults ALONE askwell_c PkgConfig::askwell_zip ZLIB::ZLIB)
  target_sources(faults_test PRIVATE support/faults.cpp)
  # A compiler may assume that malloc leaves other variables alone.
  target_compile_options(faults_test PRIVATE -O0 -fno-builtin)
  set_target_properties(faults_test PROPERTIES ENABLE_EXPORTS ON)
  if(TARGET askwell_torch)
    target_compile_definitions(faults_test PRIVATE ASKWELL_TEST_TRAINING)
  endif()
  askwell_add_program_test(limits)
  if(TARGET askwell_studio)
    askwell_add_program_test(studio_limits)
    askwell_add_program_test(studio_pages)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    askwell_add_program_test(old_cpus)
  endif()
  askwell_add_program_test(package)
  add_subdirectory(../packaging/conan/test_package conan)
  add_test(NAME conan_test_c COMMAND test_c)
  add_test(NAME conan_test_cpp COMMAND test_cpp)
  askwell_add_program_test(real_models)
  add_test(NAME python COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-python)
  set_tests_properties(python real_models PROPERTIES LABELS download)

  if(TARGET askwell_torch AND TARGET askwell_studio)
    file(GLOB pages CONFIGURE_DEPENDS ../README.md ../docs/*.md)
    add_custom_command(OUTPUT doc_snippets.cpp DEPENDS programs/snippets.py ${pages}
      COMMAND ${ASKWELL_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/programs/snippets.py doc_snippets.cpp)
    add_executable(doc_snippets ${CMAKE_CURRENT_BINARY_DIR}/doc_snippets.cpp)
    set_target_properties(doc_snippets PROPERTIES UNITY_BUILD OFF)
    target_compile_options(doc_snippets PRIVATE -O0 -Wno-unused -Wno-unused-parameter)
    target_link_libraries(doc_snippets PRIVATE askwell_formats askwell_train)
    askwell_add_program_test(docs)
    set_tests_properties(docs PROPERTIES LABELS download RUN_SERIAL ON)
  endif()
endif()

add_subdirectory(fuzz)
