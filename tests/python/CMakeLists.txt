if(NOT TARGET kernspec_python)
  return()
endif()
get_property(python GLOBAL PROPERTY KERNSPEC_PYTHON_EXECUTABLE)

add_test(NAME python
  COMMAND "${python}" -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(python PROPERTIES LABELS python TIMEOUT 600
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;KSPECC=$<TARGET_FILE:Kernspec::kspecc>")

add_test(NAME python.installed COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" "${python}")
set_tests_properties(python.installed PROPERTIES LABELS "long;python" TIMEOUT 1800)
