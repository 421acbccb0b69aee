find_package(GTest REQUIRED)
include(GoogleTest)

# The benchmarks, the fuzzers and the tests of the window and of Python need Linux, with VTK and all of PCL.
if(STIPPLE_VTK AND NOT WIN32)
  set(whole ON)
  stipple_import_libraries(pcl HEADER pcl/point_cloud.h FILE_PREFIX pcl_ NAMES io_ply search octree filters segmentation)
  add_subdirectory(bench/assist)
  add_subdirectory(bench/engine)
  add_subdirectory(bench/rays)
  add_subdirectory(python)
endif()

# Tests spend their time in the compiler, not in their own code.
add_compile_options($<$<CONFIG:Release>:-O1>)

stipple_glob(sources support/*.cpp)
add_library(stipple_test_support STATIC ${sources})
target_link_libraries(stipple_test_support PUBLIC stipple_core GTest::gtest GTest::gmock PkgConfig::hwy)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS STIPPLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
stipple_precompile(stipple_test_support <gmock/gmock.h> <gtest/gtest.h>)

# A test program from the sources in FOLDERS.
function(stipple_add_tests name)
  cmake_parse_arguments(arg "" "" "FOLDERS;LIBRARIES" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  stipple_glob(sources ${arg_FOLDERS})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE stipple_test_support GTest::gtest_main ${arg_LIBRARIES})
  target_precompile_headers(${name} REUSE_FROM stipple_test_support)
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name})
endfunction()

stipple_add_tests(app_tests FOLDERS app)
add_dependencies(app_tests stipple)
target_compile_definitions(app_tests PRIVATE STIPPLE_PROGRAM="$<TARGET_FILE:stipple>")

stipple_add_tests(core_tests FOLDERS
  core/model core/store core/project core/select core/edit core/raster core/view core/review core/commands core/script core/life)
stipple_add_tests(team_tests FOLDERS core/team)
stipple_add_tests(column_tests FOLDERS core/columns)
stipple_add_tests(box_tests FOLDERS core/boxes)
stipple_add_tests(assist_tests FOLDERS core/assist)
stipple_add_tests(ray_tests FOLDERS core/cameras core/rays LIBRARIES PkgConfig::png)
if(STIPPLE_VTK)
  add_dependencies(ray_tests read-mesh)
else()
  set_source_files_properties(core/rays/mesh_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
stipple_add_tests(io_tests FOLDERS core/io core/sample LIBRARIES pcl::common pcl::io Eigen3::Eigen)
set_source_files_properties(core/io/round_trip_test.cpp PROPERTIES COMPILE_DEFINITIONS STIPPLE_HAS_ALL_OF_PCL=$<BOOL:${whole}>)
stipple_add_tests(platform_tests FOLDERS platform)
stipple_add_tests(bag_tests FOLDERS core/bags
  LIBRARIES BZip2::BZip2 Eigen3::Eigen PkgConfig::lz4 PkgConfig::zstd SQLite::SQLite3 ZLIB::ZLIB)
stipple_add_tests(fault_tests FOLDERS faults)
if(NOT whole)
  return()
endif()

stipple_glob(sources fuzz/*_targets.cpp)
add_library(stipple_fuzz_targets STATIC ${sources})
target_link_libraries(stipple_fuzz_targets PUBLIC stipple_test_support PRIVATE stipple_ui PkgConfig::zstd)
add_dependencies(stipple_fuzz_targets read-mesh)
stipple_add_tests(parser_tests FOLDERS fuzz/mutation LIBRARIES stipple_fuzz_targets)
# Only Clang can link the fuzzer, but every build compiles it.
if(STIPPLE_SANITIZE MATCHES address)
  add_executable(fuzzer fuzz/fuzzer.cpp)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzzer OBJECT fuzz/fuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE stipple_fuzz_targets)

# The window's tests share one program, and each ctest entry starts an X server of its own for some of them.
stipple_glob(sources interaction/*.cpp ui/*.cpp)
add_executable(window_tests ${sources})
target_link_libraries(window_tests PRIVATE stipple_test_support stipple_ui)
set_source_files_properties(ui/gpu_faults.cpp PROPERTIES
  INCLUDE_DIRECTORIES $<TARGET_PROPERTY:vtk::CommonCore,INTERFACE_INCLUDE_DIRECTORIES>)
stipple_precompile(window_tests <gmock/gmock.h> <gtest/gtest.h> <QApplication> <QMainWindow> <QTreeWidget>)
target_compile_options(window_tests PRIVATE $<$<CONFIG:Release>:-O0>)
add_dependencies(window_tests read-mesh)
set_source_files_properties(interaction/keyboard_test.cpp PROPERTIES
  COMPILE_DEFINITIONS STIPPLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(stipple_add_window_tests name scale filter)
  math(EXPR width "1500 * ${scale}")
  math(EXPR height "900 * ${scale}")
  add_test(NAME window.${name} COMMAND xvfb-run -a -s "-screen 0 ${width}x${height}x24"
    $<TARGET_FILE:window_tests> --gtest_filter=${filter})
  # Two xvfb-run that start together may choose the same display.
  set_tests_properties(window.${name} PROPERTIES RESOURCE_LOCK display
    # D-Bus and Mesa keep memory until the process ends.
    ENVIRONMENT "QT_SCALE_FACTOR=${scale};ASAN_OPTIONS=detect_leaks=0")
endfunction()

stipple_add_window_tests(pictures 1 *Pictures*)
stipple_add_window_tests(labelling 1 Labelling.*)
stipple_add_window_tests(assists 1 Assisting.*)
stipple_add_window_tests(workbench 1 Objects.*:Selecting.*)
stipple_add_window_tests(cameras 1 Rigged.*)
stipple_add_window_tests(keyboard 1 Keyboard.*)
stipple_add_window_tests(monkey 1 Monkey.*)
stipple_add_window_tests(others 1 -*Pictures*:Assisting.*:Keyboard.*:Monkey.*:Labelling.*:Objects.*:Rigged.*:Selecting.*)
stipple_add_window_tests(double_scale 2 Rigged.AShape*:Labelling.ALasso*:Labelling.TheGpu*:Navigating.*:Opening.TheFirst*)

add_executable(window_bench bench/window/main.cpp)
target_link_libraries(window_bench PRIVATE stipple_ui)
