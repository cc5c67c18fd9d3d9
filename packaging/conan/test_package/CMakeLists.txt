# askwell's own tests build this too, so that it is compiled and linted with the rest.
cmake_minimum_required(VERSION 4.4)
project(askwell_test_package LANGUAGES C CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(askwell REQUIRED)
endif()

add_executable(test_cpp test.cpp)
target_link_libraries(test_cpp PRIVATE askwell::askwell)
target_compile_features(test_cpp PRIVATE cxx_std_20)

if(TARGET askwell::c)
  add_executable(test_c test.c)
  target_link_libraries(test_c PRIVATE askwell::c)
endif()
