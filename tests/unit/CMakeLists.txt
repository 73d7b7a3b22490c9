# With KERNSPEC_KSPECC the compiler is not built here.
if(NOT TARGET kernspec_compiler)
  return()
endif()

foreach(name wide text fold prover limits verify)
  add_executable(test_unit_${name} test_${name}.c)
  target_link_libraries(test_unit_${name} PRIVATE testing kernspec_compiler)
  add_test(NAME unit.${name} COMMAND test_unit_${name})
endforeach()
