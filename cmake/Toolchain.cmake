find_program(CCACHE ccache)
if(CCACHE)
  # With a base directory, checkouts in different folders share one cache.
  # The rest lets it cache what uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_INODECACHE=1 ${CCACHE})
endif()

if(WIN32)
  set(other_system posix)
  # Before the options below, which are not for the resource compiler.
  add_library(stipple_manifest OBJECT resources/install/windows/stipple.rc)
  # GCC aligns Windows' stack to 16 bytes, and then spills AVX registers as if it were more.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move,-mbig-obj>)
  # With the C++ library inside, platform/windows/mingw_runtime.cpp can mend it. The stack is as large as Linux's.
  add_link_options(-static LINKER:-u,_wopendir LINKER:--stack,8388608)
else()
  set(other_system windows)
  find_program(MOLD mold)
  if(MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
  add_link_options(LINKER:--as-needed)
endif()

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

# Sets `variable` to the files under the current folder that match the patterns, less the other system's twins.
function(stipple_glob variable)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  list(FILTER files EXCLUDE REGEX "/${other_system}/[^/]+$")
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Takes ABSENT or PRESENT out of the list `sources`, by whether the build has VTK. The stand-in is compiled either way.
function(stipple_choose_by_vtk target)
  cmake_parse_arguments(arg "" "ABSENT" "PRESENT" ${ARGN})
  if(STIPPLE_VTK)
    list(REMOVE_ITEM sources ${arg_ABSENT})
    add_library(${target}_absent OBJECT ${arg_ABSENT})
    target_link_libraries(${target}_absent PRIVATE fmt::fmt Qt6::Widgets)
  else()
    list(REMOVE_ITEM sources ${arg_PRESENT})
  endif()
  set(sources ${sources} PARENT_SCOPE)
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
