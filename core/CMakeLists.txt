stipple_glob(sources *.cpp)
stipple_choose_by_vtk(stipple_core
  PRESENT ${CMAKE_CURRENT_SOURCE_DIR}/rays/mesh_tracer.cpp ABSENT ${CMAKE_CURRENT_SOURCE_DIR}/rays/mesh_tracer_absent.cpp)
add_library(stipple_core STATIC ${sources})
target_link_libraries(stipple_core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE BZip2::BZip2 Eigen3::Eigen $<$<BOOL:${STIPPLE_VTK}>:embree> SQLite::SQLite3 TBB::tbb ${YAML_CPP_LIBRARIES} pugixml::pugixml
          pcl::common pcl::io pcl::kdtree
          PkgConfig::hwy PkgConfig::lz4 PkgConfig::png PkgConfig::turbojpeg PkgConfig::xxhash PkgConfig::zstd ZLIB::ZLIB)
stipple_precompile(stipple_core)
if(WIN32)
  target_link_libraries(stipple_core INTERFACE $<TARGET_OBJECTS:stipple_manifest> ntdll)
endif()

# Where it is missing, pdal reads and writes LAZ.
find_path(LASZIP_INCLUDE_DIR laszip/laszip_api.h HINTS ${PROJECT_SOURCE_DIR}/build/laszip/include)
find_library(LASZIP_LIBRARY laszip HINTS ${PROJECT_SOURCE_DIR}/build/laszip/lib)
if(LASZIP_INCLUDE_DIR AND LASZIP_LIBRARY)
  target_link_libraries(stipple_core PRIVATE ${LASZIP_LIBRARY})
  # Naming /usr/include again would put it before the C++ library's own headers.
  set(laszip_headers ${LASZIP_INCLUDE_DIR})
  list(REMOVE_ITEM laszip_headers ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  set_source_files_properties(io/formats/las/laszip.cpp PROPERTIES
    INCLUDE_DIRECTORIES "${laszip_headers}" COMPILE_DEFINITIONS STIPPLE_HAS_LASZIP)
endif()

# The class presets, as the rows of a C++ table of names and JSON texts.
stipple_glob(presets ${PROJECT_SOURCE_DIR}/resources/classes/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
foreach(preset IN LISTS presets)
  cmake_path(GET preset STEM name)
  file(READ ${preset} json)
  string(APPEND preset_rows "{\"${name}\", R\"json(${json})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/class_presets.inc CONTENT "@preset_rows@" @ONLY)
set_source_files_properties(io/classes/schema_json.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

set_source_files_properties(platform/log.cpp PROPERTIES COMPILE_DEFINITIONS STIPPLE_VERSION="${PROJECT_VERSION}")

if(STIPPLE_SANITIZE MATCHES thread)
  set_source_files_properties(base/parallel.cpp rays/mesh_tracer.cpp PROPERTIES COMPILE_DEFINITIONS STIPPLE_PLAIN_THREADS)
elseif(STIPPLE_SANITIZE)
  # The coverage that guides the fuzzer.
  target_compile_options(stipple_core PRIVATE -fsanitize=fuzzer-no-link)
endif()

# The inner loops of importing, drawing and casting are worth unrolling and vectorising.
set_source_files_properties(index/partition.cpp project/segment_builder.cpp raster/splat_kernel.cpp
  io/poses/odometry.cpp io/poses/odometry_map.cpp rays/voxel_grid.cpp PROPERTIES COMPILE_OPTIONS -O3)
