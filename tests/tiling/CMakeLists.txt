# With KERNSPEC_KSPECC the compiler, and with it the trials, are not built here.
if(NOT TARGET kspec_trial)
  return()
endif()

kernspec_add_library(tiled_ops SPECS tiles.kspec)
add_executable(test_tiles tiles.c)
target_link_libraries(test_tiles PRIVATE testing tiled_ops kspec_trial)

find_program(OCLGRIND oclgrind)
foreach(style cpu gpu)
  add_test(NAME tiles.${style} COMMAND test_tiles)
  set_tests_properties(tiles.${style} PROPERTIES ENVIRONMENT KSPEC_STYLE=${style})
  if(OCLGRIND)
    add_test(NAME oclgrind.tiles.${style}
             COMMAND "${OCLGRIND}" --data-races --uniform-writes --max-errors 3 --max-wgsize 12
                     --local-mem-size 16384 --compute-units 2 $<TARGET_FILE:test_tiles>)
    set_tests_properties(oclgrind.tiles.${style} PROPERTIES
      ENVIRONMENT KSPEC_STYLE=${style} LABELS oclgrind
      FAIL_REGULAR_EXPRESSION "Kernel: |OCLGRIND FATAL|divergence")
  endif()
endforeach()
