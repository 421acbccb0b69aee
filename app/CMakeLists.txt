file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stipple ${sources})
target_link_libraries(stipple PRIVATE stipple_core stipple_ui CLI11::CLI11)

if(NOT STIPPLE_VTK)
  return()
endif()

# core looks for it in this place beside the folder of programs, in a build and when installed.
add_executable(read-mesh read_mesh/main.cpp)
set_target_properties(read-mesh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/stipple)
target_link_libraries(read-mesh PRIVATE stipple_core
  vtk::IOGeometry vtk::IOPLY vtk::IOCore vtk::CommonExecutionModel vtk::CommonDataModel vtk::CommonCore vtk::sys)
add_dependencies(stipple read-mesh)
