# VTK's OpenGL headers and Qt's exclude each other, so the code that uses VTK knows no Qt.
stipple_glob(gpu_sources view/gpu/*.cpp)
add_library(stipple_gpu STATIC ${gpu_sources})
target_link_libraries(stipple_gpu PRIVATE
  stipple_core vtk::RenderingOpenGL2 vtk::RenderingCore vtk::CommonDataModel vtk::CommonExecutionModel
  vtk::CommonCore vtk::sys ${vtk_OPENGL_LOADER} OpenGL::GL)
# Only `stipple bench` needs it.
if(TARGET OpenGL::EGL)
  target_link_libraries(stipple_gpu PRIVATE OpenGL::EGL)
  set_source_files_properties(view/gpu/headless_context.cpp PROPERTIES COMPILE_DEFINITIONS STIPPLE_HAS_EGL)
endif()

stipple_glob(sources *.cpp)
list(REMOVE_ITEM sources ${gpu_sources})
add_library(stipple_ui STATIC ${sources})
set_target_properties(stipple_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_compile_definitions(stipple_ui PUBLIC QT_NO_KEYWORDS)
# The work that counts is in core; this code spends its time in the compiler.
target_compile_options(stipple_ui PRIVATE $<$<CONFIG:Release>:-O1>)
stipple_precompile(stipple_ui <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QMainWindow>
  <QMouseEvent> <QPainter> <QPushButton> <QTimer> <QTreeWidget>)
target_link_libraries(stipple_ui PUBLIC stipple_core Qt6::Widgets PRIVATE stipple_gpu Qt6::OpenGLWidgets)
# Only remote/ needs it, and names its headers in full.
target_link_libraries(stipple_ui INTERFACE $<LINK_ONLY:Qt6::Network>)

if(STIPPLE_SANITIZE MATCHES address)
  # The coverage that guides the fuzzer.
  target_compile_options(stipple_ui PRIVATE -fsanitize=fuzzer-no-link)
endif()

set_source_files_properties(window/about.cpp PROPERTIES COMPILE_DEFINITIONS
  "STIPPLE_VERSION=\"${PROJECT_VERSION}\";\
STIPPLE_LIBRARIES=\"Qt ${Qt6_VERSION}, VTK ${vtk_VERSION}, PCL ${pcl_VERSION}, Eigen ${Eigen3_VERSION}, SQLite ${SQLite3_VERSION}, \
Embree ${embree_VERSION}, oneTBB ${TBB_VERSION}, Highway ${hwy_VERSION}, zstd ${zstd_VERSION}\"")

stipple_glob(assets ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/resources/icons/*)
qt_add_resources(stipple_ui assets PREFIX / BASE ${PROJECT_SOURCE_DIR}
  FILES ${assets} ${PROJECT_SOURCE_DIR}/resources/theme.qss)
