find_path(DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)

add_library(askwell_test_main STATIC support/main.cpp)
target_include_directories(askwell_test_main PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(askwell_test_main SYSTEM PUBLIC ${DOCTEST_INCLUDE_DIR})
target_compile_definitions(askwell_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# The micro-kernels once more, on SIMDe, so that each is tested whatever this CPU has.
find_path(SIMDE_INCLUDE_DIR simde/x86/avx2.h REQUIRED)
add_library(askwell_emulated_kernels OBJECT
  ../src/kernels/int8_avx2.cpp ../src/kernels/int8_avx512_vnni.cpp ../src/kernels/int8_neon_dot.cpp)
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
target_link_libraries(askwell_test_support PUBLIC askwell_test_main askwell_formats askwell_private)

function(askwell_add_test name)
  add_executable(${name}_test ${name}_test.cpp)
  target_link_libraries(${name}_test PRIVATE askwell_test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASKWELL_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
endfunction()

askwell_add_test(adapter)
askwell_add_test(assistant askwell_c)
askwell_add_test(bpe)
askwell_add_test(capi askwell_c)
askwell_add_test(conversation askwell_c)
askwell_add_test(encoder)
askwell_add_test(faq)
askwell_add_test(faq_capi askwell_c)
askwell_add_test(faq_import PkgConfig::askwell_zip)
askwell_add_test(formats ZLIB::ZLIB)
askwell_add_test(forum askwell_c ZLIB::ZLIB)
askwell_add_test(hosts)
askwell_add_test(index)
askwell_add_test(lessons askwell_train)
askwell_add_test(loading)
askwell_add_test(reader)
askwell_add_test(reading_export)
askwell_add_test(reading_files)
askwell_add_test(reading_metrics)
askwell_add_test(review)
askwell_add_test(sources ZLIB::ZLIB)
askwell_add_test(tokenizer)
askwell_add_test(transcript)

if(TARGET askwell_torch)
  askwell_add_test(network askwell_train)
  askwell_add_test(training askwell_train askwell_c)
endif()

# What follows runs built programs.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_executable(write_test_model support/write_test_model.cpp)
target_link_libraries(write_test_model PRIVATE askwell_test_support)

function(askwell_add_program_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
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

# Under a sanitizer, real models are too slow, the allocator is not ours to replace, and an
# installed copy cannot be linked.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  askwell_add_test(allocation)
  askwell_add_program_test(package)
  askwell_add_program_test(real_models)
  set_tests_properties(real_models PROPERTIES LABELS download)
endif()
