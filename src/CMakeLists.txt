add_library(askwell_core STATIC
  assistant/assistant.cpp
  assistant/index_turn.cpp
  faq/background.cpp
  faq/calibration.cpp
  faq/changes.cpp
  faq/corpus.cpp
  faq/faq.cpp
  faq/faq_model.cpp
  faq/first_stage.cpp
  faq/lexicon.cpp
  faq/lfda.cpp
  faq/mlp.cpp
  faq/neighbours.cpp
  faq/svm.cpp
  faq/training.cpp
  faq/validation.cpp
  faq/vector_space.cpp
  learn/model_pool.cpp
  learn/coverage.cpp
  learn/likeness.cpp
  learn/question_cache.cpp
  learn/review.cpp
  model/adapter.cpp
  model/checkpoint.cpp
  model/config.cpp
  model/hub.cpp
  model/hub_files.cpp
  model/model.cpp
  model/model_files.cpp
  model/pack.cpp
  model/reader_files.cpp
  model/safetensors.cpp
  model/sentence_modules.cpp
  model/token_tables.cpp
  model/tokenizer_files.cpp
  model/weight_cache.cpp
  reader/conversation.cpp
  reader/pipeline.cpp
  search/index.cpp
  search/index_builder.cpp
  search/index_file.cpp
  search/index_writer.cpp
  search/passages.cpp
  support/background_job.cpp
  support/hash.cpp
  support/json.cpp
  support/locked_folder.cpp
  support/paths.cpp
  support/thread_pool.cpp
  support/version.cpp
  text/speaker_line.cpp
  text/terms.cpp
  text/transcript.cpp
  text/wording.cpp)
set(system_sources atomic_file.cpp cores.cpp files.cpp threads.cpp)
if(WIN32)
  list(TRANSFORM system_sources PREPEND support/windows/)
  # The macros of windows.h must not reach other files.
  set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  list(TRANSFORM system_sources PREPEND support/)
endif()
target_sources(askwell_core PRIVATE ${system_sources})
add_library(askwell::askwell ALIAS askwell_core)
set_target_properties(askwell_core PROPERTIES EXPORT_NAME askwell)
set_source_files_properties(support/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS ASKWELL_VERSION_TEXT="${PROJECT_VERSION}")
# Some builds of xxHash can use wide vectors, which shortens the check of the weight cache.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::askwell_xxhash)
check_cxx_symbol_exists(XXH3_64bits_withSeed_dispatch xxh_x86dispatch.h ASKWELL_XXHASH_DISPATCHES)
unset(CMAKE_REQUIRED_LIBRARIES)
if(ASKWELL_XXHASH_DISPATCHES)
  target_compile_definitions(askwell_core PRIVATE ASKWELL_XXHASH_DISPATCHES)
endif()
target_include_directories(askwell_core SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_link_libraries(askwell_core
  PUBLIC askwell_kernels fmt::fmt PkgConfig::askwell_utf8proc
  PRIVATE Threads::Threads PkgConfig::askwell_xxhash askwell_stemmer $<BUILD_INTERFACE:askwell_private>
          $<BUILD_INTERFACE:Eigen3::Eigen>)
# A host may use Eigen too, built with other flags. Under another name, ours cannot be mixed with it.
target_compile_definitions(askwell_core PRIVATE Eigen=AskwellEigen EIGEN_DONT_PARALLELIZE)

# The headers under src/, for askwell's own targets.
add_library(askwell_private INTERFACE)
target_include_directories(askwell_private INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(askwell_private INTERFACE nlohmann_json::nlohmann_json)
if(MINGW)
  # An unoptimised unit can have more sections than a plain object file holds.
  target_compile_options(askwell_private INTERFACE -Wa,-mbig-obj)
endif()

# The default reader's adapter is larger than all the code, so it is a library of its own.
file(GLOB reader_files ${PROJECT_SOURCE_DIR}/models/reader/a*)
set_source_files_properties(model/default_reader.cpp PROPERTIES
  COMPILE_DEFINITIONS ASKWELL_READER_DIRECTORY="${PROJECT_SOURCE_DIR}/models/reader"
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}
  OBJECT_DEPENDS "${reader_files}")
add_library(askwell_adapter STATIC model/default_reader.cpp)
add_library(askwell_adapter_shared SHARED EXCLUDE_FROM_ALL model/default_reader.cpp)
set_target_properties(askwell_adapter PROPERTIES EXPORT_NAME adapter UNITY_BUILD OFF)
set_target_properties(askwell_adapter_shared PROPERTIES
  EXPORT_NAME adapter_shared OUTPUT_NAME askwell_adapter SOVERSION ${PROJECT_VERSION} UNITY_BUILD OFF)
# What links the core takes a copy, and so stands alone, unless it sets ASKWELL_SHARES_ADAPTER.
set(shares $<BOOL:$<TARGET_PROPERTY:ASKWELL_SHARES_ADAPTER>>)
target_link_libraries(askwell_core INTERFACE
  $<BUILD_INTERFACE:$<IF:${shares},askwell_adapter_shared,askwell_adapter>>
  $<INSTALL_INTERFACE:askwell::adapter>)
