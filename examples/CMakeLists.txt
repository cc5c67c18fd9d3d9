# Also builds alone, against an installed askwell.
cmake_minimum_required(VERSION 4.4)
project(askwell_examples LANGUAGES C CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(askwell REQUIRED)
endif()

set(CMAKE_C_STANDARD 99)  # The oldest that askwell.h serves.

add_executable(ask_cpp ask.cpp)
target_link_libraries(ask_cpp PRIVATE askwell::askwell)

add_executable(chat_cpp chat.cpp)
target_link_libraries(chat_cpp PRIVATE askwell::askwell)

# The rest need more than the core.
if(NOT TARGET askwell::formats)
  return()
endif()

add_executable(ask_c ask.c)
target_link_libraries(ask_c PRIVATE askwell::c)

add_executable(assistant_cpp assistant.cpp)
target_link_libraries(assistant_cpp PRIVATE askwell::formats)

add_executable(faq_c faq.c)
target_link_libraries(faq_c PRIVATE askwell::c)

add_executable(faq_cpp faq.cpp)
target_link_libraries(faq_cpp PRIVATE askwell::formats)
