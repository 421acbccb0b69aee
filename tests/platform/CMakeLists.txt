# core/platform with its tests, as a project by itself for scripts/test-windows. It builds GoogleTest from Debian's
# source and takes fmt as headers, so it needs no library that was built for the target.
cmake_minimum_required(VERSION 3.25)
project(StipplePlatform LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
file(GLOB sources CONFIGURE_DEPENDS ${root}/core/platform/*.cpp ${root}/core/platform/windows/*.cpp)
add_executable(platform_tests platform_test.cpp ${sources}
  ${root}/core/base/file.cpp ${root}/core/base/process.cpp ${root}/core/base/progress.cpp)
target_compile_options(platform_tests PRIVATE -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)
target_compile_definitions(platform_tests PRIVATE FMT_HEADER_ONLY STIPPLE_VERSION="test")
target_include_directories(platform_tests PRIVATE ${root})
target_link_options(platform_tests PRIVATE -static)

# A copy, since its neighbours are the host's own headers.
file(COPY /usr/include/fmt DESTINATION include)
target_include_directories(platform_tests SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
target_link_libraries(platform_tests PRIVATE gtest ntdll)
