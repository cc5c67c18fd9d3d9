add_library(askwell_interrupt MODULE interrupt.c)
set_target_properties(askwell_interrupt PROPERTIES C_EXTENSIONS ON INSTALL_RPATH $ORIGIN)
target_link_libraries(askwell_interrupt PRIVATE askwell_c)
if(NOT SKBUILD)
  return()
endif()

# A wheel holds no links, so the library's only name is its SONAME.
set_target_properties(askwell_c PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
set(libraries askwell_interrupt askwell_c askwell_adapter_shared)
if(TARGET askwell_torch)
  list(APPEND libraries askwell_torch)
elseif(ASKWELL_WITH_TORCH)
  message(FATAL_ERROR "askwell: ASKWELL_WITH_TORCH is on, but libtorch was not found")
endif()
install(TARGETS ${libraries} LIBRARY DESTINATION askwell COMPONENT python NAMELINK_SKIP)

set(declarations ${CMAKE_CURRENT_BINARY_DIR}/_declarations.py)
add_custom_command(OUTPUT ${declarations}
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/declare.py ${declarations}
  DEPENDS declare.py interrupt.h ${PROJECT_SOURCE_DIR}/capi/askwell.h VERBATIM)
add_custom_target(askwell_python DEPENDS ${declarations} ${libraries})
install(FILES ${declarations} DESTINATION askwell COMPONENT python)

# GCC 16's libstdc++ would tie a wheel to the newest systems. libtorch must share the system's.
if(SKBUILD AND NOT TARGET askwell_torch)
  target_link_options(askwell_c PRIVATE -static-libstdc++)
endif()
