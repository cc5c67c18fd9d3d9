add_executable(ceiling ceiling.cpp)
target_link_libraries(ceiling PRIVATE askwell_core)

add_executable(index_scale index_scale.cpp)
target_link_libraries(index_scale PRIVATE askwell_core askwell_private)

add_executable(review_scale review_scale.cpp)
target_link_libraries(review_scale PRIVATE askwell_formats)

add_executable(soak soak.cpp)
target_link_libraries(soak PRIVATE askwell_formats)

# It reads the core's cache of embeddings, so it must name Eigen as the core does.
add_executable(review_replay review_replay.cpp)
target_link_libraries(review_replay PRIVATE askwell_formats askwell_private Eigen3::Eigen)
target_compile_definitions(review_replay PRIVATE $<TARGET_PROPERTY:askwell_core,COMPILE_DEFINITIONS>)

add_library(call_cost MODULE call_cost.cpp)
target_link_libraries(call_cost PRIVATE askwell_core askwell_c)

add_custom_target(benchmarks DEPENDS ceiling index_scale review_scale soak review_replay call_cost)
