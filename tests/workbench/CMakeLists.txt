if(NOT TARGET kspec)
  return()
endif()

foreach(name files tables clause judging)
  add_executable(test_workbench_${name} test_${name}.c)
  target_link_libraries(test_workbench_${name} PRIVATE testing kspec_workbench)
  add_test(NAME workbench.${name} COMMAND test_workbench_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/files")
endforeach()

set(scripts refusals run verify measure fusion orders)
if(NOT KERNSPEC_SANITIZE)
  list(APPEND scripts grammar)
endif()
if(KERNSPEC_INSTALL AND NOT KERNSPEC_SANITIZE AND NOT BUILD_SHARED_LIBS)
  list(APPEND scripts tutorial)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME workbench.${script}
           COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" "${PROJECT_SOURCE_DIR}"
                   "$<TARGET_FILE:kspec>" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(workbench.${script} PROPERTIES ENVIRONMENT "CC=${CMAKE_C_COMPILER}")
endforeach()
set_tests_properties(workbench.measure PROPERTIES LABELS slow)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(untimed_kspec made_up_times.c "${PROJECT_SOURCE_DIR}/compiler/workbench/main.c")
  target_compile_definitions(untimed_kspec PRIVATE $<TARGET_PROPERTY:kspec,COMPILE_DEFINITIONS>)
  target_link_libraries(untimed_kspec PRIVATE kspec_workbench -Wl,--wrap=time_job)
  add_test(NAME workbench.tune COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/tune.sh" "${PROJECT_SOURCE_DIR}"
                                       "$<TARGET_FILE:untimed_kspec>")
  set_tests_properties(workbench.tune PROPERTIES LABELS slow)
endif()

add_executable(fuzz_npy EXCLUDE_FROM_ALL fuzz_npy.c)
target_link_libraries(fuzz_npy PRIVATE kspec_workbench -fsanitize=fuzzer)
