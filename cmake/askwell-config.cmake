# Components: c (askwell::c, which needs nothing else to compile against) and
# cpp (askwell::askwell, askwell::formats and askwell::train). Naming none gives both.
include("${CMAKE_CURRENT_LIST_DIR}/askwell-c-targets.cmake")
set(askwell_c_FOUND TRUE)

if(CMAKE_CXX_COMPILER_LOADED AND NOT askwell_FIND_COMPONENTS STREQUAL "c")
  include("${CMAKE_CURRENT_LIST_DIR}/askwell-dependencies.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/askwell-cpp-targets.cmake")
  set(askwell_cpp_FOUND TRUE)
endif()

foreach(component IN LISTS askwell_FIND_COMPONENTS)
  if(askwell_FIND_REQUIRED_${component} AND NOT askwell_${component}_FOUND)
    set(askwell_FOUND FALSE)
    set(askwell_NOT_FOUND_MESSAGE "no component '${component}' (cpp needs the CXX language)")
  endif()
endforeach()
