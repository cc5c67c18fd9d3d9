# All of training but its arithmetic. It needs no libtorch to build or to link.
add_library(askwell_train STATIC
  ../learn/learner.cpp
  ../learn/run_plan.cpp
  ../learn/version_log.cpp
  dev_sets.cpp
  device.cpp
  faq_tuning.cpp
  lessons.cpp
  parameters.cpp
  reader_training.cpp
  run_folder.cpp
  skim_probes.cpp)
add_library(askwell::train ALIAS askwell_train)
set_target_properties(askwell_train PROPERTIES EXPORT_NAME train)
target_link_libraries(askwell_train
  PUBLIC askwell_core
  PRIVATE ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:askwell_private>)

if(ASKWELL_WITH_TORCH)
  find_package(Torch 1.13 QUIET)
endif()
if(NOT Torch_FOUND)
  message(STATUS "askwell: building without libtorch, so without training")
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
# native_ops.cpp comes last, since in a unity build its `using at::Tensor` would hide ours.
add_library(askwell_torch MODULE torch/network.cpp torch/native_ops.cpp)
set_target_properties(askwell_torch PROPERTIES
  ASKWELL_SHARES_ADAPTER ON CXX_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(askwell_torch PRIVATE ASKWELL_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(askwell_torch PRIVATE askwell_core askwell_private torch OpenMP::OpenMP_CXX)
target_link_options(askwell_torch PRIVATE LINKER:--exclude-libs,ALL)
if(Torch_VERSION VERSION_LESS 2)
  target_compile_options(askwell_torch PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/torch/clang_workaround.hpp)
endif()
add_dependencies(askwell_train askwell_torch)
# CMake puts a link directory on the run path, so a program that links this finds the module.
target_link_directories(askwell_train INTERFACE $<BUILD_INTERFACE:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)
