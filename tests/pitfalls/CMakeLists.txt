kernspec_add_library(pitfall_ops SPECS pitfalls.kspec)
add_executable(test_pitfalls pitfalls.c)
target_link_libraries(test_pitfalls PRIVATE testing pitfall_ops)
add_test(NAME pitfalls COMMAND test_pitfalls)
set_tests_properties(pitfalls PROPERTIES LABELS slow)

foreach(name extremes large_private)
  add_test(NAME pitfalls.${name}.gpu COMMAND test_pitfalls ${name}_*)
  set_tests_properties(pitfalls.${name}.gpu PROPERTIES ENVIRONMENT KSPEC_STYLE=gpu)
endforeach()

if(UNIX)
  add_test(NAME pitfalls.locale
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/locale.sh" $<TARGET_FILE:Kernspec::kspecc> $<TARGET_FILE:test_pitfalls>)
  set_tests_properties(pitfalls.locale PROPERTIES SKIP_RETURN_CODE 77 LABELS slow)
endif()
