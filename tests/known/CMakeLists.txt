file(GLOB known_specs CONFIGURE_DEPENDS specs/*.kspec)
kernspec_add_library(known_ops SPECS ${known_specs})

foreach(name bins composed edges formulas histogram maps numerics pictures repeated scan sorting sparse statistics
             stencils zoom)
  add_executable(test_known_${name} test_${name}.c)
  target_link_libraries(test_known_${name}
    PRIVATE testing stock workloads known_ops "$<$<NOT:$<PLATFORM_ID:Windows>>:m>")
  add_test(NAME known.${name}.reference COMMAND test_known_${name} reference)
  foreach(style gpu cpu)
    set(effort "")
    if(name MATCHES "edges|pictures" AND style STREQUAL gpu)
      set(effort --brief)
    endif()
    add_test(NAME known.${name}.${style} COMMAND test_known_${name} ${effort})
    set_tests_properties(known.${name}.${style} PROPERTIES ENVIRONMENT KSPEC_STYLE=${style})
    # A CPU driver is slow to build the many GPU kernels of these.
    if(name MATCHES "bins|composed|repeated|scan|sorting|sparse|statistics|stencils" AND style STREQUAL gpu)
      set_property(TEST known.${name}.gpu PROPERTY LABELS long slow)
    endif()
  endforeach()
endforeach()
