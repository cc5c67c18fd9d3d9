add_library(askwell_c ${askwell_c_linkage}
  assistant.cpp common.cpp conversation.cpp embedder.cpp faq.cpp faq_model.cpp forum.cpp guidance.cpp
  index.cpp learner.cpp model.cpp pool.cpp reader.cpp review.cpp training.cpp
  data_sets.cpp download.cpp pipeline.cpp)
add_library(askwell::c ALIAS askwell_c)
set_target_properties(askwell_c PROPERTIES OUTPUT_NAME askwell EXPORT_NAME c)
target_include_directories(askwell_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(askwell_c PRIVATE askwell_formats askwell_train $<BUILD_INTERFACE:askwell_private>)

if(askwell_c_linkage STREQUAL "SHARED")
  set_target_properties(askwell_c PROPERTIES
    ASKWELL_SHARES_ADAPTER ON
    INSTALL_RPATH $ORIGIN
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/askwell.map)
  target_link_options(askwell_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/askwell.map)
else()
  # A project that enables only C links with the C compiler, which leaves out the C++ runtime.
  target_link_libraries(askwell_c INTERFACE "$<$<LINK_LANGUAGE:C>:${askwell_cxx_runtime}>")
endif()
