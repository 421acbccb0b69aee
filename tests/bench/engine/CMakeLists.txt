find_package(benchmark REQUIRED)

stipple_glob(sources *.cpp)
add_executable(engine_bench ${sources})
# The baselines get every advantage that a plain loop can have.
target_compile_options(engine_bench PRIVATE -O3)
target_link_libraries(engine_bench PRIVATE stipple_core benchmark::benchmark Eigen3::Eigen pcl::common pcl::octree
  vtk::RenderingOpenGL2 vtk::RenderingCore vtk::CommonExecutionModel vtk::CommonDataModel vtk::CommonCore vtk::sys)
