# A user's project in plain C. It builds SOURCE against an installed askwell, or against CHECKOUT.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C)
if(CHECKOUT)
  enable_language(CXX)
  add_subdirectory(${CHECKOUT} askwell EXCLUDE_FROM_ALL)
else()
  find_package(askwell 0.1 REQUIRED COMPONENTS c)
endif()

add_executable(ask ${SOURCE})
target_link_libraries(ask PRIVATE askwell::c)
