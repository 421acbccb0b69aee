stipple_glob(gpu_sources view/gpu/*.cpp)
stipple_glob(sources *.cpp)
list(REMOVE_ITEM sources ${gpu_sources})
stipple_choose_by_vtk(stipple_ui
  PRESENT ${CMAKE_CURRENT_SOURCE_DIR}/view/gpu_canvas.cpp ABSENT ${CMAKE_CURRENT_SOURCE_DIR}/view/gpu_absent.cpp)
add_library(stipple_ui STATIC ${sources})
set_target_properties(stipple_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_compile_definitions(stipple_ui PUBLIC QT_NO_KEYWORDS)
# The work that counts is in core; this code spends its time in the compiler.
target_compile_options(stipple_ui PRIVATE $<$<CONFIG:Release>:-O1>)
stipple_precompile(stipple_ui <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QMainWindow>
  <QMouseEvent> <QPainter> <QPushButton> <QTimer> <QTreeWidget>)
target_link_libraries(stipple_ui PUBLIC stipple_core Qt6::Widgets)
# Only remote/ needs it, and names its headers in full.
target_link_libraries(stipple_ui INTERFACE $<LINK_ONLY:Qt6::Network>)

if(STIPPLE_SANITIZE MATCHES address)
  # The coverage that guides the fuzzer.
  target_compile_options(stipple_ui PRIVATE -fsanitize=fuzzer-no-link)
endif()

set(libraries "Qt ${Qt6_VERSION}, PCL ${pcl_VERSION}, Eigen ${Eigen3_VERSION}, SQLite ${SQLite3_VERSION}, \
oneTBB ${TBB_VERSION}, Highway ${hwy_VERSION}, zstd ${zstd_VERSION}")
set(gpu "not in this build")
if(STIPPLE_VTK)
  string(APPEND libraries ", VTK ${vtk_VERSION}, Embree ${embree_VERSION}")
  set(gpu "OpenGL 3.3 through VTK")

  # VTK's OpenGL headers and Qt's exclude each other, so the code that uses VTK knows no Qt.
  add_library(stipple_gpu STATIC ${gpu_sources})
  target_link_libraries(stipple_gpu PRIVATE
    stipple_core vtk::RenderingOpenGL2 vtk::RenderingCore vtk::CommonDataModel vtk::CommonExecutionModel
    vtk::CommonCore vtk::sys ${vtk_OPENGL_LOADER} OpenGL::GL)
  # Only `stipple bench` needs it.
  if(TARGET OpenGL::EGL)
    target_link_libraries(stipple_gpu PRIVATE OpenGL::EGL)
    set_source_files_properties(view/gpu/headless_context.cpp PROPERTIES COMPILE_DEFINITIONS STIPPLE_HAS_EGL)
  endif()
  target_link_libraries(stipple_ui PRIVATE stipple_gpu Qt6::OpenGLWidgets)
endif()
set_source_files_properties(window/about.cpp PROPERTIES COMPILE_DEFINITIONS
  "STIPPLE_VERSION=\"${PROJECT_VERSION}\";STIPPLE_LIBRARIES=\"${libraries}\";STIPPLE_GPU=\"${gpu}\"")

stipple_glob(shaders ${PROJECT_SOURCE_DIR}/shaders/*)
qt_add_resources(stipple_ui assets PREFIX / BASE ${PROJECT_SOURCE_DIR}
  FILES ${shaders} ${PROJECT_SOURCE_DIR}/resources/theme.qss)
stipple_glob(icons ${STIPPLE_ICONS}/*)
qt_add_resources(stipple_ui icons PREFIX /resources/icons BASE ${STIPPLE_ICONS} FILES ${icons})
