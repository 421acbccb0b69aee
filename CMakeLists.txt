cmake_minimum_required(VERSION 3.25)
project(Stipple VERSION 0.2.0 DESCRIPTION "Point cloud labelling through time" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(STIPPLE_BUILD_TESTS "Build the tests and benchmarks" ON)
option(STIPPLE_VTK "Build the GPU back end and meshes, which need VTK, OpenGL and Embree" ON)
set(STIPPLE_ICONS ${PROJECT_SOURCE_DIR}/resources/icons CACHE PATH "The icons, in any format that Qt can read")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/Install.cmake)

if(STIPPLE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
