if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

kernspec_add_library(endurance_ops SPECS lasting.kspec)
add_executable(test_endurance endurance.c)
target_link_libraries(test_endurance PRIVATE testing endurance_ops)
# A sanitizer holds on to freed memory, so its use would not stay flat.
add_test(NAME endurance.brief COMMAND test_endurance brief)
set_tests_properties(endurance.brief PROPERTIES LABELS slow)
