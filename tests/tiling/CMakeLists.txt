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
  set_tests_properties(tiles.${style} PROPERTIES ENVIRONMENT KSPEC_STYLE=${style} LABELS slow)
  if(OCLGRIND)
    set_property(TEST tiles.${style} APPEND PROPERTY LABELS long)
    add_test(NAME oclgrind.tiles.${style}
             COMMAND "${OCLGRIND}" --data-races --uniform-writes --max-errors 3 --max-wgsize 12
                     --local-mem-size 16384 --compute-units 2 $<TARGET_FILE:test_tiles> --small tiles_*)
    set_tests_properties(oclgrind.tiles.${style} PROPERTIES
      ENVIRONMENT KSPEC_STYLE=${style} LABELS oclgrind
      FAIL_REGULAR_EXPRESSION "Kernel: |OCLGRIND FATAL|divergence")
  endif()
endforeach()

# Whether tiles are used is decided at the launch, which only `kspec explain` shows.
function(expect_words name style words)
  add_test(NAME tiles.explain.${name}
           COMMAND kspec explain "${CMAKE_CURRENT_SOURCE_DIR}/tiles.kspec" ${ARGN})
  set_tests_properties(tiles.explain.${name} PROPERTIES
    ENVIRONMENT KSPEC_STYLE=${style} PASS_REGULAR_EXPRESSION "${words}")
endfunction()
if(TARGET kspec)
  expect_words(product gpu "Tiled loops.*staged in local memory" product m=37 k=21 n=70)
  expect_words(cached cpu "Tiled loops.*staged in the cache" product m=37 k=21 n=70)
  expect_words(short gpu "Tiles: blocks of points" product m=370 k=3 n=700)
  expect_words(jammed gpu "of 'c' by [0-9]+ of 'i'" nearest n=70 d=5 k=37)
  expect_words(sliding gpu "a window that slides" long_filter n=150)
  expect_words(split gpu "cut into [0-9]+[ \n]+parts" contraction m=3 k=1100 n=5)
  expect_words(uneven gpu "Uneven loop" uneven n=150)
  expect_words(owned gpu "d.y, x.. is staged in local memory, and stored" sweeps h=69 w=139)
  expect_words(carried cpu "d.p, y, x.. is staged in the cache, and stored" second_order c=2 h=35 w=70)
  expect_words(in_loop gpu "Tiled loops" stopped m=70 k=40)
  expect_words(short_nest cpu "Tiled loops.*each step of 'i'" search_area h=6 w=21)
  expect_words(blocks gpu "d.y, start . k.. is staged" tallied h=2 n=70)
  expect_words(terms gpu "The points are few" terms m=9 n=700)
  expect_words(shared_terms gpu "i32x2.phase.*is staged" spectra f=37 n=45 t=6)
  expect_words(shared_term cpu "as_i32.100000.*is staged" tapered n=150 m=30 taps=5)
  expect_words(order gpu "order of its arrays: z, y, x" reordered m=3 k=5 n=40)
endif()
