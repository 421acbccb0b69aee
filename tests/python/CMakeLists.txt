function(stipple_has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
# Without one, these tests fail by name, and all else still builds.
find_program(PYTHON_WITH_NUMPY python3 VALIDATOR stipple_has_numpy)

add_test(NAME python.child COMMAND ${PYTHON_WITH_NUMPY} -B -m unittest test_child)
add_test(NAME python.installing COMMAND ${PYTHON_WITH_NUMPY} -B -m unittest test_installing)
add_test(NAME python.window
  COMMAND xvfb-run -a -s "-screen 0 1500x900x24" ${PYTHON_WITH_NUMPY} -B -m unittest test_window)
set_tests_properties(python.child python.installing python.window PROPERTIES
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  ENVIRONMENT "STIPPLE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/stipple;PYTHONPATH=${PROJECT_SOURCE_DIR}/python;ASAN_OPTIONS=detect_leaks=0")
set_tests_properties(python.window PROPERTIES RESOURCE_LOCK display)
