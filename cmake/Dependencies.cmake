find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Network Widgets)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The CMake packages of Debian's PCL and VTK import Qt 5, which stops a Qt 6 build. Their single libraries
# load none of it, so this links those as `prefix::name`. The folder of the headers, such as vtk-9.1, names the
# version, which it leaves in `prefix_VERSION`.
function(stipple_import_libraries prefix)
  cmake_parse_arguments(arg "" "HEADER;FILE_PREFIX" "NAMES" ${ARGN})
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST patterns)
  list(APPEND patterns ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH})
  list(TRANSFORM patterns APPEND /include/${prefix}*)
  foreach(pattern IN LISTS patterns)
    file(GLOB found ${pattern})
    list(APPEND folders ${found})
  endforeach()
  find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} HINTS ${folders} REQUIRED)
  string(REGEX MATCH "[0-9.]+$" version ${${prefix}_INCLUDE_DIR})
  set(${prefix}_VERSION ${version} PARENT_SCOPE)
  foreach(name IN LISTS arg_NAMES)
    set(file ${arg_FILE_PREFIX}${name})
    find_library(${prefix}_${name}_LIBRARY NAMES ${file}-${version} ${file} NAMES_PER_DIR REQUIRED)
    add_library(${prefix}::${name} UNKNOWN IMPORTED)
    set_target_properties(${prefix}::${name} PROPERTIES
      IMPORTED_LOCATION ${${prefix}_${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${prefix}_INCLUDE_DIR})
  endforeach()
endfunction()

stipple_import_libraries(pcl HEADER pcl/point_cloud.h FILE_PREFIX pcl_
  NAMES common io kdtree)

if(NOT STIPPLE_VTK)
  return()
endif()

find_package(embree REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS OpenGLWidgets)
stipple_import_libraries(vtk HEADER vtkProp.h FILE_PREFIX vtk
  NAMES CommonCore CommonDataModel CommonExecutionModel FiltersModeling IOCore IOGeometry IOPLY
        RenderingCore RenderingOpenGL2 sys)

# What VTK loads OpenGL through, which changed in 9.4.
find_package(OpenGL REQUIRED)
if(EXISTS ${vtk_INCLUDE_DIR}/vtk_glad.h)
  stipple_import_libraries(vtk HEADER vtkProp.h FILE_PREFIX vtk
    NAMES glad CommonMath FiltersCore RenderingLabel RenderingUI)
  # Its headers now also call into each module that they include, to register it.
  target_link_libraries(vtk::CommonCore INTERFACE vtk::CommonMath vtk::FiltersCore vtk::RenderingLabel vtk::RenderingUI)
  set(vtk_OPENGL_LOADER vtk::glad)
else()
  find_package(GLEW REQUIRED)
  set(vtk_OPENGL_LOADER GLEW::GLEW)
endif()
