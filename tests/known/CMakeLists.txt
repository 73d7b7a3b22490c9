file(GLOB known_specs CONFIGURE_DEPENDS specs/*.kspec)
kernspec_add_library(known_ops SPECS ${known_specs})

foreach(name bins histogram maps numerics pictures scan statistics stencils zoom)
  add_executable(test_known_${name} test_${name}.c)
  target_link_libraries(test_known_${name}
    PRIVATE testing stock workloads known_ops "$<$<NOT:$<PLATFORM_ID:Windows>>:m>")
  add_test(NAME known.${name}.reference COMMAND test_known_${name} reference)
  foreach(style gpu cpu)
    add_test(NAME known.${name}.${style} COMMAND test_known_${name})
    set_tests_properties(known.${name}.${style} PROPERTIES ENVIRONMENT KSPEC_STYLE=${style})
  endforeach()
endforeach()
