# Only Highway's headers are used, so a cross build needs no library for its target.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

add_library(askwell_kernels STATIC dispatch.cpp float_ops.cpp int8_portable.cpp linear.cpp packing.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(askwell_kernels PRIVATE int8_avx2.cpp int8_avx_vnni.cpp int8_avx512_vnni.cpp
                                         int8_avx512_paired.cpp int8_amx.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(askwell_kernels PRIVATE int8_neon_dot.cpp)
  set_source_files_properties(int8_neon_dot.cpp PROPERTIES COMPILE_OPTIONS -march=armv8.2-a+dotprod)
endif()
# Each file is compiled for its own CPU, and within its own inlining budget.
set_target_properties(askwell_kernels PROPERTIES EXPORT_NAME kernels UNITY_BUILD OFF)
target_include_directories(askwell_kernels
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(askwell_kernels SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_compile_features(askwell_kernels PUBLIC cxx_std_20)
# Highway's assertions live in its library. Rounding by addition needs IEEE arithmetic.
target_compile_definitions(askwell_kernels PRIVATE HWY_IS_DEBUG_BUILD=0)
target_compile_options(askwell_kernels PRIVATE -fno-fast-math -fno-math-errno)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It spills wide vectors as if the stack were aligned for them (GCC bug 54412).
  target_compile_options(askwell_kernels PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
