find_program(CCACHE ccache)
if(CCACHE)
  # With a base directory, checkouts in different folders share one cache.
  # The rest lets it cache what uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_INODECACHE=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)

# No -march: it would change Eigen's alignment across PCL's boundary. Vector kernels dispatch at run time.
# Warnings are errors with the compilers of CI. What a newer one finds must not stop a user's build.
if("${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 19)\\.")
  set(as_errors -Werror)
endif()
add_compile_options(-Wall -Wextra -Wshadow ${as_errors} -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

set(STIPPLE_SANITIZE "" CACHE STRING "Clang's sanitizers to build with, such as address,undefined")
if(STIPPLE_SANITIZE)
  add_compile_options(-fsanitize=${STIPPLE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${STIPPLE_SANITIZE})
endif()

# Sets `variable` to the files under the current folder that match the patterns.
function(stipple_glob variable)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Precompiles the library headers that most files need, and any others that are given. Leave JSON out:
# each file would instantiate its templates.
function(stipple_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <string> <unordered_map> <variant> <vector> <fmt/core.h> ${ARGN})
  if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    # fmt::format and fmt::join have moved there.
    target_precompile_headers(${target} PRIVATE <fmt/format.h> <fmt/ranges.h>)
  endif()
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endfunction()
