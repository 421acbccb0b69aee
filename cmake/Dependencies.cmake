find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(embree 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Network Widgets OpenGLWidgets)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The CMake packages of Debian's PCL and VTK import Qt 5, which stops a Qt 6 build. Their single libraries
# load none of it, so this links those as `prefix::name`.
function(stipple_import_libraries prefix)
  cmake_parse_arguments(arg "" "HEADER;HEADER_FOLDER;FILE_PREFIX;FILE_SUFFIX" "NAMES" ${ARGN})
  find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_HEADER_FOLDER} REQUIRED)
  foreach(name IN LISTS arg_NAMES)
    find_library(${prefix}_${name}_LIBRARY ${arg_FILE_PREFIX}${name}${arg_FILE_SUFFIX} REQUIRED)
    add_library(${prefix}::${name} UNKNOWN IMPORTED)
    set_target_properties(${prefix}::${name} PROPERTIES
      IMPORTED_LOCATION ${${prefix}_${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${prefix}_INCLUDE_DIR})
  endforeach()
endfunction()

stipple_import_libraries(pcl HEADER pcl/point_cloud.h HEADER_FOLDER pcl-1.13 FILE_PREFIX pcl_
  NAMES common io io_ply kdtree search octree filters features registration sample_consensus segmentation)
stipple_import_libraries(vtk HEADER vtkProp.h HEADER_FOLDER vtk-9.1 FILE_PREFIX vtk FILE_SUFFIX -9.1
  NAMES CommonCore CommonDataModel CommonExecutionModel FiltersModeling IOCore IOGeometry IOPLY
        RenderingCore RenderingOpenGL2 sys)
