# Parsing these takes much of a sanitizer build's time.
set(common_headers <algorithm> <filesystem> <functional> <map> <memory> <optional> <random> <span>
                   <string> <unordered_map> <vector> <fmt/core.h>)
foreach(target askwell_core askwell_formats askwell_train askwell_c askwell_cli)
  if(TARGET ${target})
    target_precompile_headers(${target} PRIVATE ${common_headers})
  endif()
endforeach()
